#pragma once

#include "engine/base/Paths.h"

namespace cordon {

/// Whose SSH agent and known_hosts a sandbox may be granted.
struct SshSettings {
    /// The agent's socket; empty if there is none.
    Path agent;
    Path home;

    /// Those of this process.
    [[nodiscard]] static SshSettings fromEnvironment()
    {
        const Path socket = environmentValue("SSH_AUTH_SOCK");
        return {socket.empty() ? socket : absolute(socket), absolute(userHome())};
    }
};

} // namespace cordon
