#include "engine/base/Text.h"

#include "engine/base/Error.h"

#include <boost/algorithm/hex.hpp>
#include <boost/locale/utf.hpp>
#include <sys/random.h>

#include <algorithm>

namespace cordon {
namespace {

namespace utf = boost::locale::utf;

bool isDeceptive(utf::code_point point)
{
    return point < 0x20 || (point >= 0x7f && point <= 0x9f) || point == 0xad || point == 0x61c
           || (point >= 0x200b && point <= 0x200f) || (point >= 0x2028 && point <= 0x202e)
           || (point >= 0x2060 && point <= 0x206f) || point == 0xfeff;
}

std::string escapeOf(utf::code_point point)
{
    const std::string bytes{static_cast<char>(point >> 8), static_cast<char>(point)};
    return point < 0x80 ? "\\x" + toHex(bytes.substr(1)) : "\\u" + toHex(bytes);
}

std::string escaped(std::string_view bytes, bool (*hides)(utf::code_point))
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

std::string printable(std::string_view bytes)
{
    return escaped(bytes, isDeceptive);
}

std::string validUtf8(std::string_view bytes)
{
    return escaped(bytes, [](utf::code_point) { return false; });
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
