#pragma once

// Values as the user types them.

#include "app/cli/Command.h"
#include "engine/base/JsonFwd.h"

namespace cordon::cli {

/// A path that the user typed, as the engine must be given it.
[[nodiscard]] std::string absolutePath(const std::string& typed);

/// An option's value, which must be a whole number.
[[nodiscard]] int countIn(const Arguments& arguments, const std::string& option);

[[nodiscard]] std::uint16_t parsePort(std::string_view text, int least);

/// HOST:GUEST[:ro|:rw], as the engine must be given it.
[[nodiscard]] Json parseMount(const std::string& typed);

} // namespace cordon::cli
