#pragma once

#include "engine/base/Paths.h"
#include "engine/base/Time.h"
#include "engine/policy/Endpoint.h"

#include <map>
#include <vector>

namespace cordon {

/// Which hosts each project has connected to, for a prompt's context. It decides nothing, so a
/// file that cannot be read or written only makes hosts look new.
class Acquaintance {
public:
    /// For one project. Further hosts stay new.
    static constexpr std::size_t maxHosts = 1000;

    explicit Acquaintance(const Paths& paths) : m_folder{paths.data / "known-hosts"} {}

    void noteConnection(const std::string& projectKey, const Endpoint& endpoint);
    /// `sentBytes` is what this run has sent there.
    [[nodiscard]] std::vector<std::string>
    context(const std::string& projectKey, const Endpoint& endpoint, std::uint64_t sentBytes);

private:
    /// The day of the first connection, by host.
    using Hosts = std::map<std::string, std::string>;

    [[nodiscard]] Path fileOf(const std::string& projectKey) const;
    [[nodiscard]] Hosts& hostsOf(const std::string& projectKey);

    Path m_folder;
    std::map<std::string, Hosts> m_projects;
};

} // namespace cordon
