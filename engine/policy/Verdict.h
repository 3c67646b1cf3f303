#pragma once

#include <string_view>

namespace cordon {

enum class Verdict { Deny, Ask, Allow }; // Strictest first.

/// "deny", "ask" or "allow".
[[nodiscard]] std::string_view nameOf(Verdict verdict);

} // namespace cordon
