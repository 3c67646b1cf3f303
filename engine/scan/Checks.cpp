#include "engine/scan/Checks.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/scan/Pattern.h"

#include <algorithm>
#include <array>
#include <map>

namespace cordon {
namespace {

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

std::string digitsOf(std::string_view text)
{
    std::string digits{text};
    std::erase_if(digits, [](char letter) { return !isDigit(letter); });
    return digits;
}

Checked foundIf(bool holds, const Candidate& candidate)
{
    return {holds ? candidate.match.size() : 0};
}

/// As a fraction's digits are, or part of a longer number.
bool continuesANumber(const Candidate& candidate)
{
    const std::string_view before = candidate.before;
    return before.size() >= 2 && (before.back() == '.' || before.back() == '-')
           && isDigit(before[before.size() - 2]);
}

Checked checkLuhn(const Candidate& candidate)
{
    const std::string digits = digitsOf(candidate.match);
    int sum = 0;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        const int value = (digits[at] - '0') * ((digits.size() - at) % 2 == 0 ? 2 : 1);
        sum += value > 9 ? value - 9 : value;
    }
    return foundIf(sum % 10 == 0 && !continuesANumber(candidate), candidate);
}

bool isIban(std::string text)
{
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '+'; });
    if (text.size() < 15 || text.size() > 34)
        return false;
    int rest = 0;
    for (const char letter : text.substr(4) + text.substr(0, 4))
        rest = (isDigit(letter) ? rest * 10 + letter - '0' : rest * 100 + letter - 'A' + 10) % 97;
    return rest == 1;
}

Checked checkIban(const Candidate& candidate)
{
    // A short word in capitals that follows, such as "BIC", looks like one more group.
    std::string_view text = candidate.match;
    while (!isIban(std::string{text})) {
        const std::size_t space = text.find_last_of(" +");
        if (space == std::string_view::npos)
            return {};
        text = text.substr(0, space);
    }
    return {text.size()};
}

Checked checkSsn(const Candidate& candidate)
{
    const std::string_view text = candidate.match;
    return foundIf(!text.starts_with("000") && !text.starts_with("666") && !text.starts_with('9')
                       && text.substr(4, 2) != "00" && !text.ends_with("0000")
                       && !continuesANumber(candidate),
                   candidate);
}

Checked checkPhone(const Candidate& candidate)
{
    const std::size_t digits = digitsOf(candidate.match).size();
    const bool isDecimal = std::ranges::count(candidate.match, '.') == 1;
    return foundIf(digits >= 10 && digits <= 15 && !isDecimal, candidate);
}

/// Whether its last 16 bytes, after any character that they cut, are not UTF-8 text.
bool endsInBinary(std::string_view bytes)
{
    static const Pattern text{
        R"([\x80-\xbf]{0,3}(?:[\s\x1b\x21-\x7e]|[\xc2-\xf4][\x80-\xbf]{1,3})*)",
        Pattern::Alphabet::Bytes};
    bytes.remove_prefix(bytes.size() - std::min<std::size_t>(bytes.size(), 16));
    return text.lengthAtFront(bytes) < bytes.size();
}

Checked checkMailbox(const Candidate& candidate)
{
    const std::string text = asciiLower(candidate.match);
    constexpr std::array nobody{"git@", "noreply@", "no-reply@"};
    constexpr std::array noDomain{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".service"};
    // Compressed data has a short one by chance every megabyte or so.
    constexpr std::size_t chanceBytes = 16;
    if (text.size() < chanceBytes && endsInBinary(candidate.before))
        return {};
    return foundIf(
        std::ranges::none_of(nobody, [&](auto start) { return text.starts_with(start); })
            && std::ranges::none_of(noDomain, [&](auto end) { return text.ends_with(end); }),
        candidate);
}

/// A signed URL names its key, which is no secret there.
Checked checkUnsigned(const Candidate& candidate)
{
    return foundIf(!candidate.before.ends_with("Credential=")
                       && !candidate.before.ends_with("AccessKeyId="),
                   candidate);
}

/// What may follow a key's opening. Between its lines there may be anything but words: numbers of
/// lines, marks of a diff, the quotes of a program. With grep's output, a full line follows a name.
struct KeyGrammar {
    const std::string gap = R"((?:[^A-Za-z{}]|\\[nrt])*)";
    const std::string code = "[A-Za-z0-9+/=]";
    const std::string ending =
        R"(----[-\x20+]END (?:[A-Z0-9]{1,10} ){0,2}PRIVATE KEY(?: BLOCK)?[-\x20+]----)";

    Pattern field{gap + R"((?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash): [^\n\\"]*)",
                  Pattern::Alphabet::Bytes};
    Pattern line{gap + "[A-Za-z]" + code + R"({15}|\r?\n[^\n"{}]*?[:-])" + code + "{60}",
                 Pattern::Alphabet::Bytes};
    Pattern end{"(?:" + gap + code + R"(*){2})" + gap + ending + R"(|(?:[^\n"]*\n){0,3}[^\n"]*?)"
                    + ending,
                Pattern::Alphabet::Bytes};
};

/// Takes in a key's lines up to its ending, or to where it was cut off. An opening with no line is
/// only a mention.
Checked checkKey(const Candidate& candidate)
{
    constexpr std::size_t maxStepBytes = 1024;
    constexpr std::size_t leastFirstLineBytes = 40;
    constexpr const char* base64 =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    static const KeyGrammar grammar;
    const std::string_view after = candidate.after;
    std::size_t found = 0;
    for (std::size_t at = 0;;) {
        const std::string_view next = after.substr(at, maxStepBytes);
        if (const std::size_t line = grammar.line.lengthAtFront(next); line != 0) {
            const std::size_t begin = after.find_last_not_of(base64, at + line - 1) + 1;
            at = std::min(after.find_first_not_of(base64, at + line), after.size());
            if (found == 0 && at - begin < leastFirstLineBytes)
                return {.open = at == after.size() && !candidate.whole};
            found = candidate.match.size() + at;
            continue;
        }
        const Pattern& other = found == 0 ? grammar.field : grammar.end;
        const std::size_t length = other.lengthAtFront(next);
        if (found != 0 && length != 0)
            return {found + length};
        if (!candidate.whole && next.size() < maxStepBytes
            && (grammar.line.openFrom(next, 0) == 0 || other.openFrom(next, 0) == 0))
            return {.open = true};
        if (length == 0 || at > maxStepBytes)
            return {found};
        at += length;
    }
}

} // namespace

Check checkNamed(std::string_view name)
{
    static const std::map<std::string_view, Check> checks{
        {"-", [](const Candidate& candidate) { return foundIf(true, candidate); }},
        {"iban", checkIban},
        {"key", checkKey},
        {"luhn", checkLuhn},
        {"mailbox", checkMailbox},
        {"phone", checkPhone},
        {"ssn", checkSsn},
        {"unsigned", checkUnsigned}};
    const auto found = checks.find(name);
    if (found == checks.end())
        throw Error{ErrorCode::NotFound, "no check is named " + std::string{name}};
    return found->second;
}

} // namespace cordon
