#pragma once

#include "engine/base/Files.h"
#include "engine/base/JsonFwd.h"

namespace cordon {

/// Empty if `params` has none. Throws InvalidInput unless it is an absolute path.
[[nodiscard]] Path optionalPath(const Json& params, const std::string& name);

/// False if `params` has none. Throws InvalidInput unless it is true or false.
[[nodiscard]] bool flagIn(const Json& params, const std::string& name);

/// Throws InvalidInput unless it is there, whole and within the bounds, which are not negative.
[[nodiscard]] std::int64_t numberIn(const Json& params, const std::string& name, std::int64_t least,
                                    std::int64_t most);

} // namespace cordon
