#pragma once

#include "engine/image/Image.h"

#include <map>
#include <vector>

namespace cordon {

/// How to install and start an agent: a file of resources/agents.
struct AgentProfile {
    std::string name;
    std::string title;
    /// The policy presets that it needs.
    std::vector<std::string> presets;
    /// Defaults for the guest; the user's --env wins.
    std::map<std::string, std::string> environment;
    /// Put before the user's.
    std::vector<std::string> arguments;
    /// On npm.
    std::string package;
    /// The native program, relative to node_modules.
    std::string program;
};

/// Sorted by name.
[[nodiscard]] std::vector<AgentProfile> agentProfiles();
/// Throws NotFound, naming the known ones.
[[nodiscard]] AgentProfile agentProfile(const std::string& name);

/// Like an Image, it stays until the host restarts even if a newer one replaces it.
struct AgentInstall {
    std::string version;
    /// erofs, for /opt/agent. Its bin/ holds a program named as the agent.
    Path disk;
    /// Whether the call that returned it also installed it.
    bool installed = false;
};

/// Empty if not installed. Throws Storage if it is damaged, or of a newer format.
[[nodiscard]] std::optional<AgentInstall> findAgent(const Paths& paths,
                                                    const AgentProfile& profile);

/// Installs on first use; after that it needs no network and writes nothing. Blocks.
AgentInstall ensureAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress);

/// Installs the newest version, unless that is there. A failure keeps the old one. Blocks.
AgentInstall updateAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress);

} // namespace cordon
