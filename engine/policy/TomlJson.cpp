#include "engine/policy/TomlJson.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

/// A regular expression reads better where backslashes need no doubling.
bool suitsSingleQuotes(const std::string& text)
{
    return text.find('\\') != std::string::npos && std::ranges::all_of(text, [](char each) {
               return each >= ' ' && each < 0x7f && each != '\'';
           });
}

} // namespace

std::string tomlKeyOf(const std::string& key)
{
    const auto isBare = [](unsigned char each) {
        return std::isalnum(each) != 0 || each == '_' || each == '-';
    };
    return !key.empty() && std::ranges::all_of(key, isBare) ? key : dumpJson(key);
}

std::string tomlOf(const Json& value)
{
    if (value.is_null())
        throw Error{ErrorCode::InvalidInput, "a setting cannot be null"};
    if (value.is_string() && suitsSingleQuotes(value))
        return '\'' + value.get<std::string>() + '\'';
    if (!value.is_structured())
        return dumpJson(value);
    std::vector<std::string> parts;
    for (const auto& member : value.items())
        parts.push_back((value.is_object() ? tomlKeyOf(member.key()) + " = " : "")
                        + tomlOf(member.value()));
    return value.is_object() ? "{ " + join(parts, ", ") + " }" : '[' + join(parts, ", ") + ']';
}

} // namespace cordon
