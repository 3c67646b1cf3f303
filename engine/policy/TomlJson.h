#pragma once

#include "engine/base/JsonFwd.h"

#include <string>

namespace cordon {

/// As a TOML value on one line. Throws InvalidInput for a null, which TOML lacks.
[[nodiscard]] std::string tomlOf(const Json& value);
/// Bare if it can be, and else in quotes.
[[nodiscard]] std::string tomlKeyOf(const std::string& key);

} // namespace cordon
