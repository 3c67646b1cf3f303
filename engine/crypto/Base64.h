#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cordon {

[[nodiscard]] std::string toBase64(std::string_view bytes);
/// The padding may be missing. Empty for anything else that is not base64.
[[nodiscard]] std::optional<std::string> fromBase64(std::string_view text);

} // namespace cordon
