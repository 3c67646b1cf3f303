#include "engine/base/Text.h"

#include "engine/base/Error.h"
#include "engine/base/Invisible.h"
#include "engine/base/Utf8.h"

#include <boost/algorithm/hex.hpp>
#include <boost/locale/utf.hpp>
#include <sys/random.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

namespace utf = boost::locale::utf;

// Controls, format characters, fillers, selectors, tags and private use, as of Unicode 15.
constexpr std::array<std::pair<char32_t, char32_t>, 27> invisibleRanges{
    {{0x0, 0x1f},        {0x7f, 0x9f},       {0xad, 0xad},       {0x34f, 0x34f},
     {0x600, 0x605},     {0x61c, 0x61c},     {0x6dd, 0x6dd},     {0x70f, 0x70f},
     {0x890, 0x891},     {0x8e2, 0x8e2},     {0x115f, 0x1160},   {0x17b4, 0x17b5},
     {0x180b, 0x180f},   {0x200b, 0x200f},   {0x2028, 0x202e},   {0x2060, 0x206f},
     {0x3164, 0x3164},   {0xe000, 0xf8ff},   {0xfdd0, 0xfdef},   {0xfe00, 0xfe0f},
     {0xfeff, 0xfeff},   {0xffa0, 0xffa0},   {0xfff0, 0xfffc},   {0x13430, 0x1343f},
     {0x1bca0, 0x1bca3}, {0x1d173, 0x1d17a}, {0xe0000, 0x10ffff}}};

std::string escaped(std::string_view bytes, bool (*hides)(char32_t))
{
    std::string text;
    for (const auto* next = bytes.begin(); next != bytes.end();) {
        const auto* start = next;
        const utf::code_point point = utf::utf_traits<char>::decode(next, bytes.end());
        if (point == utf::illegal || point == utf::incomplete) {
            text += "\\x" + toHex({start, 1});
            next = start + 1;
        } else if (hides(point)) {
            text += escapeOf(point);
        } else {
            text.append(start, next);
        }
    }
    return text;
}

} // namespace

bool isInvisible(char32_t point)
{
    const auto* range = std::ranges::lower_bound(invisibleRanges, point, {},
                                                 &std::pair<char32_t, char32_t>::second);
    return range != invisibleRanges.end() && range->first <= point;
}

std::string escapeOf(char32_t point)
{
    const std::string digits = toHex(std::string{
        static_cast<char>(point >> 16), static_cast<char>(point >> 8), static_cast<char>(point)});
    if (point < 0x80)
        return "\\x" + digits.substr(4);
    return point <= 0xffff ? "\\u" + digits.substr(2)
                           : "\\u{" + digits.substr(digits[0] == '0' ? 1 : 0) + '}';
}

std::string printable(std::string_view bytes)
{
    return escaped(bytes, isInvisible);
}

std::string validUtf8(std::string_view bytes)
{
    return escaped(bytes, [](char32_t) { return false; });
}

std::string shortened(std::string_view text, std::size_t maxBytes)
{
    if (text.size() <= maxBytes)
        return std::string{text};
    return std::string{text.substr(0, startOfCharacter(text, maxBytes))} + "…";
}

std::string asciiLower(std::string_view text)
{
    std::string lower{text};
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return std::string{text.substr(0, text.find_last_not_of(blanks) + 1)};
}

std::vector<std::string> split(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(separator), text.size());
        if (length > 0)
            parts.emplace_back(text.substr(0, length));
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data())
            text += separator;
        text += part;
    }
    return text;
}

std::string toHex(std::string_view bytes)
{
    std::string hex;
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
    return hex;
}

std::string fromHex(std::string_view hex)
{
    std::string bytes;
    try {
        boost::algorithm::unhex(hex.begin(), hex.end(), std::back_inserter(bytes));
    } catch (const boost::algorithm::hex_decode_error&) {
        throw Error{ErrorCode::InvalidInput, "expected hexadecimal digits"};
    }
    return bytes;
}

std::string randomBytes(std::size_t count)
{
    std::string bytes(count, '\0');
    for (std::size_t done = 0; done < count;) {
        const auto got = getrandom(&bytes[done], std::min<std::size_t>(count - done, 256), 0);
        done += static_cast<std::size_t>(checked(got, "get random bytes"));
    }
    return bytes;
}

std::string randomHex(std::size_t bytes)
{
    return toHex(randomBytes(bytes));
}

} // namespace cordon
