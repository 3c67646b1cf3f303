#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/policy/Decision.h"

namespace cordon {

/// Whether it has the form "METHOD URL".
[[nodiscard]] bool namesARequest(const std::string& target);

/// The verdict of each stage that such a request meets, and the strictest. Throws InvalidInput.
[[nodiscard]] Json explainRequest(const std::string& target, const Policy& policy,
                                  const Circumstances& circumstances);

/// A warning for each entry of actions.deny that can match no action.
[[nodiscard]] std::vector<std::string> unknownActions(const Traffic& traffic);

} // namespace cordon
