#include "engine/proof/Members.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"

namespace cordon {
namespace {

constexpr std::size_t maxMembers = 32;

void requireMember(bool holds)
{
    if (!holds)
        throw Error{ErrorCode::InvalidInput, "a member is missing or malformed"};
}

/// The place of the quote that closes the one at `start`.
std::size_t endOfString(std::string_view text, std::size_t start)
{
    for (std::size_t quote = start;;) {
        quote = text.find('"', quote + 1);
        requireMember(quote != std::string_view::npos);
        if ((quote - text.find_last_not_of('\\', quote - 1)) % 2 == 1)
            return quote;
    }
}

/// The place of the comma or brace that follows the value at `at`.
std::size_t endOfValue(std::string_view text, std::size_t at)
{
    for (int depth = 0;; ++at) {
        requireMember(at < text.size());
        const char letter = text[at];
        if (letter == '"')
            at = endOfString(text, at);
        else if (depth == 0 && (letter == ',' || letter == '}'))
            return at;
        else if (letter == '{' || letter == '[')
            ++depth;
        else if (letter == '}' || letter == ']')
            requireMember(--depth >= 0);
    }
}

} // namespace

Members::Members(std::string_view object)
{
    requireMember(object.starts_with('{'));
    m_members.reserve(maxMembers);
    std::size_t at = 0;
    while (object[at] != '}') {
        requireMember(object.substr(at + 1).starts_with('"') && m_members.size() < maxMembers);
        const std::size_t colon = endOfString(object, at + 1) + 1;
        const std::string_view name = object.substr(at + 2, colon - at - 3);
        requireMember(object.substr(colon).starts_with(':')
                      && name.find('\\') == std::string_view::npos && !has(name));
        at = endOfValue(object, colon + 1);
        m_members.push_back({name, object.substr(colon + 1, at - colon - 1)});
    }
    requireMember(at + 1 == object.size());
}

bool Members::has(std::string_view name) const
{
    return std::ranges::find(m_members, name, &Member::name) != m_members.end();
}

std::string_view Members::raw(std::string_view name) const
{
    const auto found = std::ranges::find(m_members, name, &Member::name);
    requireMember(found != m_members.end());
    return found->value;
}

std::string Members::text(std::string_view name) const
{
    const std::string_view value = raw(name);
    requireMember(value.starts_with('"') && endOfString(value, 0) + 1 == value.size());
    if (value.find('\\') != std::string_view::npos)
        return parseJson(value).get<std::string>();
    return std::string{value.substr(1, value.size() - 2)};
}

std::int64_t Members::number(std::string_view name) const
{
    const std::int64_t number = wholeNumber<std::int64_t>(raw(name)).value_or(-1);
    requireMember(number >= 0);
    return number;
}

} // namespace cordon
