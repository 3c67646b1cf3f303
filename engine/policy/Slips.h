#pragma once

#include "engine/policy/Policy.h"

namespace cordon {

/// A warning for each valid setting that will not do what it seems to.
[[nodiscard]] std::vector<std::string> slipsIn(const Policy& policy);
/// The same, for what depends on where the workspace is.
[[nodiscard]] std::vector<std::string> slipsIn(const Policy& policy, const Path& workspace);

/// A list that is short enough for a warning: "a, b, c, d, e, and 2 more".
[[nodiscard]] std::string firstFew(std::vector<std::string> items);

} // namespace cordon
