#include "engine/scan/Pattern.h"

#include "engine/base/Error.h"

#include <re2/re2.h>

#include <functional>

namespace cordon {
namespace {

using Rewrite = std::function<std::string(const std::string& atom)>;

/// Replaces each part of a valid pattern that matches one character, or a place between two.
std::string withAtoms(re2::StringPiece regex, const Rewrite& rewrite)
{
    static const RE2 structure{R"((\((?:\?(?:P?<\w+>|[a-zA-Z-]*[:)]))?|[)|*+?]|\{\d+(?:,\d*)?\}))"};
    static const RE2 quotation{R"((?s)\\Q(.*?)(?:\\E|\z))"};
    static const RE2 character{"(?s)(.)"};
    static const RE2 atom{R"((?s)(\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*\])"
                          R"(|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.|.))"};
    std::string result;
    for (std::string part; !regex.empty();) {
        if (RE2::Consume(&regex, structure, &part)) {
            result += part;
        } else if (re2::StringPiece quoted; RE2::Consume(&regex, quotation, &quoted)) {
            while (RE2::Consume(&quoted, character, &part))
                result += rewrite(RE2::QuoteMeta(part));
        } else if (RE2::Consume(&regex, atom, &part)) {
            result += rewrite(part);
        } else {
            throw Error{ErrorCode::InvalidInput, "a scan pattern is not UTF-8 text"};
        }
    }
    return result;
}

std::string orPlus(const std::string& atom)
{
    return atom == " " || atom == "\\ " ? "[ +]" : atom == "\\s" ? "[\\s+]" : atom;
}

/// With the end of the text allowed in place of every character, a pattern matches every beginning
/// of its matches.
std::string orEnd(const std::string& atom)
{
    return "(?:" + atom + "|\\z)";
}

std::optional<std::string_view> matchOf(const RE2& regex, std::string_view text, std::size_t from,
                                        RE2::Anchor anchor)
{
    re2::StringPiece match;
    if (!regex.Match({text.data(), text.size()}, from, text.size(), anchor, &match, 1))
        return std::nullopt;
    return std::string_view{match.data(), match.size()};
}

} // namespace

Pattern::Pattern(std::string_view regex, Alphabet alphabet)
{
    RE2::Options options{alphabet == Alphabet::Bytes ? RE2::Latin1 : RE2::DefaultOptions};
    options.set_log_errors(false);
    options.set_never_capture(true);
    m_whole = std::make_unique<RE2>(withAtoms({regex.data(), regex.size()}, orPlus), options);
    if (!m_whole->ok())
        throw Error{ErrorCode::InvalidInput, "a scan pattern is not valid: " + m_whole->error()};
}

Pattern::Pattern(Pattern&&) noexcept = default;
Pattern::~Pattern() = default;

const std::string& Pattern::regex() const
{
    return m_whole->pattern();
}

std::optional<std::string_view> Pattern::find(std::string_view text, std::size_t from) const
{
    return matchOf(*m_whole, text, from, RE2::UNANCHORED);
}

std::size_t Pattern::lengthAtFront(std::string_view text) const
{
    return matchOf(*m_whole, text, 0, RE2::ANCHOR_START).value_or("").size();
}

std::size_t Pattern::openFrom(std::string_view text, std::size_t from) const
{
    // RE2 matches this backwards from the end, so it reads little more than what is open.
    if (!m_beginning) {
        m_beginning =
            std::make_unique<RE2>("(?:" + withAtoms(regex(), orEnd) + ")\\z", m_whole->options());
    }
    if (!m_beginning->ok()) // Too large.
        return from;
    return text.size() - matchOf(*m_beginning, text, from, RE2::UNANCHORED).value_or("").size();
}

} // namespace cordon
