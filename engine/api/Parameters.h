#pragma once

#include "engine/base/Files.h"
#include "engine/base/JsonFwd.h"

namespace cordon {

/// Empty if `params` has none. Throws InvalidInput unless it is an absolute path.
[[nodiscard]] Path optionalPath(const Json& params, const std::string& name);

} // namespace cordon
