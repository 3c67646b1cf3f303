#include "engine/policy/Syntax.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr int maxNesting = 16;
constexpr std::size_t maxGlobBytes = 1024;

/// The position after the TOML string that starts at `at`.
std::size_t endOfString(std::string_view text, std::size_t at)
{
    const char quote = text[at];
    const std::string triple(3, quote);
    const bool multiline = text.substr(at).starts_with(triple);
    for (at += multiline ? 3 : 1; at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"')
            ++at;
        else if (multiline && text.substr(at).starts_with(triple))
            return std::min(text.find_first_not_of(quote, at), text.size());
        else if (!multiline && (text[at] == quote || text[at] == '\n'))
            return at + 1;
    }
    return text.size();
}

} // namespace

std::optional<std::size_t> lineOfDeepNesting(std::string_view toml)
{
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; at < toml.size();) {
        const char letter = toml[at];
        if (letter == '[' || letter == '{')
            ++brackets;
        else if (letter == ']' || letter == '}')
            brackets = std::max(brackets - 1, 0);
        else if (letter == '.')
            ++dots;
        else if (letter == '\n' || letter == ',')
            dots = 0;
        if (brackets > maxNesting || dots > maxNesting)
            return 1 + static_cast<std::size_t>(std::ranges::count(toml.substr(0, at), '\n'));

        if (letter == '"' || letter == '\'')
            at = endOfString(toml, at);
        else
            at = letter == '#' ? toml.find('\n', at) : at + 1;
    }
    return std::nullopt;
}

std::string normalGlob(std::string_view typed)
{
    const auto reject = [typed](const std::string& problem) {
        throw Error{ErrorCode::InvalidInput,
                    '"' + printable(typed.substr(0, 100)) + "\" " + problem};
    };
    if (typed.size() > maxGlobBytes)
        reject("is longer than " + std::to_string(maxGlobBytes) + " bytes");
    if (typed.starts_with('!') || typed.find_first_of("[]{}") != std::string_view::npos)
        reject("uses !, [] or {}; the wildcards are *, ? and **, and ? matches a bracket");
    if (typed.find('\\') != std::string_view::npos)
        reject("has a backslash; separate folders with /");
    if (std::ranges::any_of(typed, [](unsigned char letter) { return letter < ' '; }))
        reject("has a control character");
    // Each of these would be taken as part of a name, and so protect nothing.
    const auto hasAny = [typed](std::initializer_list<std::string_view> parts) {
        return std::ranges::any_of(
            parts, [typed](auto part) { return typed.find(part) != std::string_view::npos; });
    };
    if (hasAny({",", ";", " *."}))
        reject("looks like several patterns; give each its own quotes, or match the sign with ?");
    if (printable(typed) != typed || hasAny({"\u00a0"}))
        reject("has an invisible character or a no-break space; type it again");
    if (hasAny({"\uff0a", "\uff0f", "\u201c", "\u201d"}))
        reject("has a full-width * or /, or curly quotes; type it again in ASCII");

    auto parts = split(typed, '/');
    const bool anchored = typed.starts_with('/') || typed.starts_with("./");
    std::erase(parts, ".");
    if (parts.empty())
        reject("names no file; ** matches them all");
    if (typed.starts_with("~/") || typed.starts_with("$HOME/")
        || std::ranges::count(parts, "..") > 0)
        reject("leaves the workspace; patterns start at its root");
    const bool needsSlash = anchored && parts.size() == 1;
    return (needsSlash ? "/" : "") + join(parts, "/");
}

std::string normalPrivatePath(std::string_view typed)
{
    if (typed.find_first_of("*?[]{}") != std::string_view::npos
        || typed.find_first_not_of("./") == std::string_view::npos) {
        throw Error{
            ErrorCode::InvalidInput,
            '"' + printable(typed.substr(0, 100))
                + "\" is not the name or path of a folder in the workspace, without wildcards"};
    }
    return normalGlob(typed);
}

} // namespace cordon
