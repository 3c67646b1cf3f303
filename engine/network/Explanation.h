#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/policy/Policy.h"

namespace cordon {

/// The result of policy.explain, from the functions that the gates use. `target` is a host, a URL
/// or a path. Looks up no name. Throws InvalidInput.
[[nodiscard]] Json explainTarget(const std::string& target, const Policy& policy,
                                 const Path& workspace, std::vector<NetworkRule> granted);

} // namespace cordon
