#pragma once

#include "engine/base/JsonFwd.h"

#include <string>
#include <string_view>

namespace cordon {

/// Throws InvalidInput on bad syntax, deep nesting, and values that JSON lacks, such as dates.
[[nodiscard]] Json parseToml(std::string_view text);
/// Of an object that parseToml() could have returned.
[[nodiscard]] std::string printToml(const Json& values);

} // namespace cordon
