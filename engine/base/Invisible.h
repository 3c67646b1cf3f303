#pragma once

#include <string>

namespace cordon {

/// Whether a reader would not see the character, or would be misled by what it does. An agent
/// obeys text in such characters all the same.
[[nodiscard]] bool isInvisible(char32_t point);

/// As \xNN, \uNNNN or \u{NNNNN}.
[[nodiscard]] std::string escapeOf(char32_t point);

} // namespace cordon
