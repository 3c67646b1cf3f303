#include "engine/agents/AgentPolicy.h"

#include "engine/policy/Presets.h"

#include <algorithm>

namespace cordon {

Policy loadPolicyFor(const AgentProfile& profile, const Paths& paths, PolicySources sources)
{
    const std::string origin = "the agent " + profile.name;
    sources.agentPresets = profile.presets;
    for (const HostPattern& host : profile.hosts)
        sources.agentRules.push_back({host, Verdict::Allow, origin});
    for (const AgentKey& key : profile.keys) {
        sources.agentSecrets.push_back(
            {.name = key.variable, .hosts = key.hosts, .optional = true, .origin = origin});
    }
    Policy policy = loadPolicy(paths, sources);
    if (!profile.file.empty())
        policy.sourceFiles.push_back(profile.file);
    return policy;
}

std::vector<std::string> keysOf(const AgentProfile& profile)
{
    std::vector<std::string> names;
    for (const std::string& preset : profile.presets)
        append(names, secretsOfPreset(preset));
    for (const AgentKey& key : profile.keys) {
        if (std::ranges::count(names, key.variable) == 0)
            names.push_back(key.variable);
    }
    return names;
}

} // namespace cordon
