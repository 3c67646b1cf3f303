#pragma once

#include <string>
#include <string_view>

namespace cordon {

/// The 32 raw bytes of the digest.
[[nodiscard]] std::string sha256(std::string_view bytes);

} // namespace cordon
