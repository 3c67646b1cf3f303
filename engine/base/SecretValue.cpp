#include "engine/base/SecretValue.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"

#include <algorithm>

namespace cordon {

SecretValue SecretValue::fromText(std::string_view text)
{
    const auto require = [](bool holds, const char* otherwise) {
        if (!holds)
            throw Error{ErrorCode::InvalidInput, otherwise};
    };
    require(!text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff"),
            "the value is UTF-16; save it as UTF-8");
    text = withoutByteOrderMark(text);
    // A server would drop them from a header, and echo something that masking does not know.
    std::string bytes = trimmed(text);
    require(!bytes.empty(), "the value is empty");
    require(bytes.size() <= maxBytes, "the value is longer than 16 KiB");
    require(bytes.find('\0') == std::string::npos && validUtf8(bytes) == bytes,
            "the value is not UTF-8 text");
    return SecretValue{std::move(bytes)};
}

void requireSecretName(std::string_view name)
{
    const auto fits = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
    if (name.empty() || name.size() > 128 || (name[0] >= '0' && name[0] <= '9')
        || !std::ranges::all_of(name, fits)) {
        // Not quoted: it may be NAME=value, or the value itself.
        throw Error{ErrorCode::InvalidInput,
                    "a secret's name is that of a variable, such as GITHUB_TOKEN: letters, digits "
                    "and _; in a terminal, its value goes on standard input"};
    }
}

} // namespace cordon
