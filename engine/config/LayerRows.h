#pragma once

// A policy's layers as the rows of policy.layers.

#include "engine/base/JsonFwd.h"
#include "engine/config/RuleUse.h"
#include "engine/policy/RuleStore.h"

namespace cordon {

class UserFile;

/// One for each item of a list, each single value and each named table, in the order of the file.
/// Throws Error{Policy} if the file is broken.
[[nodiscard]] Json rowsOfFile(const UserFile& file, const LastUses& uses);
/// What no file says: the rules of presets and of the agent, and the protected paths.
[[nodiscard]] Json builtInRows(const Policy& policy, const LastUses& uses);
[[nodiscard]] Json rowsOfApprovals(const std::vector<StoredRule>& rules, const LastUses& uses);

} // namespace cordon
