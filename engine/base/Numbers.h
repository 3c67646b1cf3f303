#pragma once

#include <charconv>
#include <optional>
#include <string>

namespace cordon {

/// Empty unless all of the text is one decimal number that fits.
template <typename Number>
[[nodiscard]] std::optional<Number> wholeNumber(std::string_view text)
{
    Number number{};
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
    return failure == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

/// "1 commit", "3 commits".
[[nodiscard]] inline std::string counted(std::size_t count, std::string_view noun)
{
    return std::to_string(count) + ' ' + std::string{noun} + (count == 1 ? "" : "s");
}

} // namespace cordon
