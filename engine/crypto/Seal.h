#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cordon {

constexpr std::size_t sealKeyBytes = 32;

/// AES-256-GCM: a random nonce, the ciphertext and the tag. `context` is authenticated, and not
/// included.
[[nodiscard]] std::string seal(std::string_view key, std::string_view context,
                               std::string_view plain);
/// Empty unless key, context and bytes are all as they were.
[[nodiscard]] std::optional<std::string> unseal(std::string_view key, std::string_view context,
                                                std::string_view sealed);

} // namespace cordon
