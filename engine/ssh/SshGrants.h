#pragma once

// What a policy says about the host's SSH keys. Pure.

#include "engine/policy/Policy.h"
#include "engine/ssh/GitRequest.h"

namespace cordon {

class KnownHosts;

/// A grant with no port is for port 22.
[[nodiscard]] bool isSshGranted(const Policy& policy, const Endpoint& endpoint);

enum class KeyUse {
    /// The guest has only what it brought.
    None,
    /// The host is granted, and the repository is one of the workspace's remotes.
    Granted,
    /// The user may allow it: the host is granted, but the repository is another.
    AskForRepository,
    /// The user may allow it: this is an SSH remote of the workspace, on a host with no grant.
    AskForHost,
};

[[nodiscard]] KeyUse keyUseFor(const Policy& policy, const GitRequest& request);

/// The granted hosts that have a name somewhere: a hashed known_hosts cannot be searched by a
/// wildcard.
[[nodiscard]] std::vector<Endpoint> grantedSshHosts(const Policy& policy, const KnownHosts& known);

/// The guest's own known_hosts: for the granted hosts, and the workspace's SSH remotes.
[[nodiscard]] std::string knownHostsForGuest(const Policy& policy, const KnownHosts& known);

} // namespace cordon
