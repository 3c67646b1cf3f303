#pragma once

// The disks that hold agents. Everything here needs a profile that has a package.

#include "engine/agents/AgentProfile.h"
#include "engine/image/Image.h"

namespace cordon {

/// Like an Image, it stays until the host restarts even if a newer one replaces it.
struct AgentInstall {
    std::string version;
    /// erofs, for /opt/agent. Its bin/ holds a program named as the agent.
    Path disk;
    /// Whether the call that returned it also installed it.
    bool installed = false;
};

/// Empty if it is not installed as the profile now says. Throws Storage if it is damaged, or of a
/// newer format.
[[nodiscard]] std::optional<AgentInstall> findAgent(const Paths& paths,
                                                    const AgentProfile& profile);

/// Installs on first use; after that it needs no network and writes nothing. Blocks.
AgentInstall ensureAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress);

/// Installs the newest version, unless that is there. A failure keeps the old one. Blocks.
AgentInstall updateAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress);

} // namespace cordon
