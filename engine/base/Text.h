#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cordon {

/// Untrusted bytes as one inert line of UTF-8. Controls, bidirectional and invisible marks and
/// invalid bytes become visible escapes.
[[nodiscard]] std::string printable(std::string_view bytes);

/// Valid UTF-8 stays as it is; each invalid byte becomes \xNN. For storing a name in JSON.
[[nodiscard]] std::string validUtf8(std::string_view bytes);

/// Up to `maxBytes` of it, in whole characters, and "…" if there is more.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t maxBytes);

[[nodiscard]] std::string asciiLower(std::string_view text);
[[nodiscard]] std::string trimmed(std::string_view text);
/// Leaves out empty parts.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

[[nodiscard]] std::string toHex(std::string_view bytes);
/// Throws on anything but pairs of hex digits.
[[nodiscard]] std::string fromHex(std::string_view hex);

/// From the kernel's generator.
[[nodiscard]] std::string randomBytes(std::size_t count);
[[nodiscard]] std::string randomHex(std::size_t bytes);

} // namespace cordon
