#pragma once

#include "engine/agents/AgentProfile.h"
#include "engine/policy/PolicyLoader.h"

namespace cordon {

/// loadPolicy(), with the profile's presets, hosts and keys, and its file among the source files.
[[nodiscard]] Policy loadPolicyFor(const AgentProfile& profile, const Paths& paths,
                                   PolicySources sources);

/// The names of the secrets that its presets and its own keys bind.
[[nodiscard]] std::vector<std::string> keysOf(const AgentProfile& profile);

} // namespace cordon
