#pragma once

#include <string>

namespace cordon {

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

[[nodiscard]] inline std::string_view withoutByteOrderMark(std::string_view text)
{
    return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
}

/// Where the character that holds this byte begins.
[[nodiscard]] inline std::size_t startOfCharacter(std::string_view text, std::size_t at)
{
    for (int back = 0; back < 3 && at > 0 && (text[at] & 0xc0) == 0x80; ++back)
        --at;
    return at;
}

/// Up to `maxBytes` of a longer text, in whole characters, and "[+N bytes]" for the rest.
[[nodiscard]] inline std::string cutWithCount(std::string_view text, std::size_t maxBytes)
{
    const std::size_t kept = startOfCharacter(text, maxBytes);
    return std::string{text.substr(0, kept)} + "[+" + std::to_string(text.size() - kept)
           + " bytes]";
}

/// The same, if need be, with that ending within `maxBytes`.
[[nodiscard]] inline std::string fitted(std::string text, std::size_t maxBytes)
{
    constexpr std::size_t endingBytes = std::string_view{"[+99999999 bytes]"}.size();
    return text.size() <= maxBytes ? std::move(text) : cutWithCount(text, maxBytes - endingBytes);
}

} // namespace cordon
