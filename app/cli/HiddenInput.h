#pragma once

#include <string>

namespace cordon::cli {

/// All of standard input; or on a terminal, after `prompt`, one line that is not echoed.
[[nodiscard]] std::string readHiddenInput(const std::string& prompt, std::size_t maxBytes);

} // namespace cordon::cli
