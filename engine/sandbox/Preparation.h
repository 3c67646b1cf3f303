#pragma once

#include "engine/agents/Agents.h"
#include "engine/policy/Policy.h"
#include "engine/policy/Project.h"
#include "engine/sandbox/Spec.h"
#include "engine/warden/Plan.h"

namespace cordon {

struct OwnSettings;

/// A Spec checked against the host and the policy: what the sandbox will be allowed.
struct Prepared {
    Project project;
    Policy policy;
    Plan plan;
    /// The name of what it boots.
    std::string image;
    /// With the agent's own arguments, if there is one.
    std::vector<std::string> arguments;
    /// The agent's, for when the placeholders are known.
    std::map<std::string, std::string> aliases;
    /// Null unless the user shares them with this agent.
    std::shared_ptr<const OwnSettings> ownSettings;
};

/// Blocks. Throws if anything is wrong, having started nothing. Makes `spec.workspace` its real
/// path, or that of the worktree that it asks for, and fills in `spec.git`.
[[nodiscard]] Prepared prepare(const Paths& paths, Spec& spec);
/// Only its policy. It makes nothing, but throws as well for a bad mount or an unknown image.
[[nodiscard]] Policy policyFor(const Paths& paths, Spec& spec);

} // namespace cordon
