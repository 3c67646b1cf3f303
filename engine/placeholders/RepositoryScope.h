#pragma once

// Which repository a request to a git host concerns. Pure.

#include "engine/policy/Traffic.h"

#include <span>

namespace cordon {

/// Stands for every repository of a site, and whatever else a token reaches there.
inline const std::string wholeSite = "*";

/// As in Remote. Empty unless every server would read the parts alike.
[[nodiscard]] std::string repositoryName(std::span<const std::string> parts);

struct Reach {
    enum class Kind {
        /// It tells only who the token is, or what the server can do.
        Nothing,
        Repository,
        /// A repository by its number, which is in `repository`.
        Numbered,
        /// The body says.
        GraphQl,
        Unknown,
    };

    Kind kind = Kind::Unknown;
    /// As in Remote.
    std::string repository;
    /// It is worth sending without a token, since what is public can be read so.
    bool reads = false;
};

/// An endpoint at which a token reaches repositories.
class GitHost {
public:
    /// Empty unless it is a well-known host, one that the policy lists as GitHub or GitLab, or that
    /// of a remote. `traffic` must outlive the result.
    [[nodiscard]] static std::optional<GitHost> at(const Traffic& traffic,
                                                   const Endpoint& endpoint);
    /// As in remotes and grants: "github.com" for api.github.com too.
    [[nodiscard]] static std::string siteOf(const std::string& host);

    [[nodiscard]] const std::string& site() const { return m_site; }
    [[nodiscard]] Reach reachOf(const RequestLine& line) const;
    [[nodiscard]] bool isRemote(const std::string& repository) const;
    [[nodiscard]] bool areSame(const std::string& one, const std::string& other) const;

private:
    enum class Product { GitHub, GitLab, Other };

    GitHost(const Traffic& traffic, const Endpoint& endpoint, Product product);
    [[nodiscard]] bool hosts(const Remote& remote) const;

    const Traffic* m_traffic;
    Endpoint m_endpoint;
    std::string m_site;
    Product m_product;
};

} // namespace cordon
