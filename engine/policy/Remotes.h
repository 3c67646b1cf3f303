#pragma once

// A repository's remotes as its settings name them. RemoteRecord.h says which of them count.

#include "engine/policy/HostSettings.h"
#include "engine/policy/Project.h"
#include "engine/policy/Traffic.h"

namespace cordon {

/// As it is written, so perhaps with a password.
struct RemoteUrl {
    std::string url;
    bool ofSubmodule = false;
};

/// The settings that all worktrees of the project share. Empty if it is no repository.
[[nodiscard]] Path gitConfigOf(const Project& project);

/// From that file alone: what it includes could lie where nothing is recorded. Empty if the file
/// cannot be read whole.
[[nodiscard]] std::optional<std::vector<RemoteUrl>> readRemoteUrls(const Path& config);

/// Empty for a local path, and for any scheme but HTTP, HTTPS and SSH.
[[nodiscard]] std::optional<Remote> parseRemote(const std::string& url);
/// "github.com:443/acme/shop", as one inert line.
[[nodiscard]] std::string describe(const Remote& remote);

/// The user's url.BASE.insteadOf and pushInsteadOf, which no guest can set.
class UrlRewrites {
public:
    UrlRewrites(const HostSettings& host, const Path& config);

    /// Where fetching and pushing lead, on the host or in a guest.
    [[nodiscard]] std::vector<Remote> remotesOf(const std::string& url) const;
    /// Settings with which a guest's git understands a short name such as "gh:acme/shop".
    [[nodiscard]] std::string settingsFor(const std::string& url) const;

private:
    /// From a URL's start to what replaces it.
    std::map<std::string, std::string> m_fetch, m_push;
};

} // namespace cordon
