#include "engine/scan/Shapes.h"

#include "engine/base/Error.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <re2/set.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace cordon {
namespace {

constexpr std::array<std::string_view, 4> classNames{"keys", "tokens", "personal", "pattern"};
constexpr std::size_t leastTokenBytes = 20;

/// Only the stretches of visible ASCII that are long enough for a token. Testing eight bytes at a
/// time is several times as fast as RE2, and leaves it little of prose and nothing of binary data.
std::string longWordsOf(std::string_view text)
{
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto isVisible = [&](std::size_t at) { return static_cast<signed char>(text[at]) > ' '; };
    const auto areVisible = [&](std::size_t at) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, &text[at], sizeof eight);
        return ((eight | (eight - ones * '!')) & ones * 0x80) == 0;
    };
    std::string words;
    // Any stretch of that length has eight bytes at one of these steps.
    for (std::size_t at = 0; at + 8 <= text.size(); at += leastTokenBytes - 7) {
        if (!areVisible(at))
            continue;
        std::size_t begin = at;
        while (begin > 0 && isVisible(begin - 1))
            --begin;
        while (at + 8 <= text.size() && areVisible(at))
            at += 8;
        while (at < text.size() && isVisible(at))
            ++at;
        if (at - begin >= leastTokenBytes)
            words.append(text.substr(begin, at - begin)) += ' ';
    }
    return words;
}

std::vector<HostPattern> serviceOf(const std::string& name, const std::string& hosts,
                                   const Traffic& traffic)
{
    std::vector<HostPattern> service;
    for (const std::string& host : split(hosts == "-" ? "" : hosts, ','))
        service.push_back(HostPattern::parse(host));
    for (const ApiHost& api : traffic.apis) {
        if (name == api.kind + "-token")
            service.push_back(api.host);
    }
    return service;
}

void addBuiltIn(std::vector<Shape>& shapes, const Traffic& traffic)
{
    const std::array actions{traffic.scan.keys, traffic.scan.tokens, traffic.scan.personal};
    for (const std::string& line : split(resource("scan-shapes.txt"), '\n')) {
        if (line.starts_with('#'))
            continue;
        const std::vector<std::string> words = split(line, ' ');
        const auto number = static_cast<std::size_t>(std::ranges::find(classNames, words.at(0))
                                                     - classNames.begin());
        if (actions.at(number) == ScanAction::Off)
            continue;
        const auto kind = static_cast<Shape::Class>(number);
        const std::string regex = join({words.begin() + 4, words.end()}, " ");
        // A word also starts after an escape of JSON that is itself in a JSON string.
        const std::string start = kind == Shape::Class::Keys ? ""
                                  : words[2] == "phone"      ? R"((?:\B|\\[nrt]))"
                                                             : R"((?:\b|\\[nrt]))";
        shapes.push_back({kind, words[1], actions[number],
                          Pattern{start + "(?:" + regex + ')', Pattern::Alphabet::Bytes},
                          checkNamed(words[2]), serviceOf(words[1], words[3], traffic)});
    }
}

} // namespace

class Shapes::Sieve {
public:
    Sieve(const std::vector<Shape>& shapes, Shape::Class first, Shape::Class last)
    {
        for (std::size_t number = 0; number < shapes.size(); ++number) {
            if (shapes[number].kind < first || shapes[number].kind > last)
                continue;
            m_numbers.push_back(number);
            m_works = m_works && m_set.Add(shapes[number].pattern.regex(), nullptr) >= 0;
        }
        m_works = m_works && !m_numbers.empty() && m_set.Compile();
    }

    [[nodiscard]] bool empty() const { return m_numbers.empty(); }

    void sift(std::string_view text, std::vector<std::size_t>& suspects) const
    {
        std::vector<int> matched;
        RE2::Set::ErrorInfo failure{RE2::Set::kNoError};
        if (m_works && !text.empty())
            m_set.Match({text.data(), text.size()}, &matched, &failure);
        for (const int each : matched)
            suspects.push_back(m_numbers[static_cast<std::size_t>(each)]);
        // Too large for one automaton.
        if (!m_works || failure.kind != RE2::Set::kNoError)
            suspects.insert(suspects.end(), m_numbers.begin(), m_numbers.end());
    }

private:
    RE2::Set m_set{RE2::Quiet, RE2::UNANCHORED};
    std::vector<std::size_t> m_numbers;
    bool m_works = true;
};

std::string_view Shape::className() const
{
    return classNames.at(static_cast<std::size_t>(kind));
}

Shapes::Shapes(const Traffic& traffic)
{
    addBuiltIn(m_shapes, traffic);
    for (const ScanPattern& own : traffic.scan.patterns) {
        if (own.action != ScanAction::Off) {
            m_shapes.push_back({Shape::Class::Own, own.name, own.action,
                                Pattern{own.regex, Pattern::Alphabet::Utf8}, checkNamed("-")});
        }
    }
    m_tokens = std::make_unique<Sieve>(m_shapes, Shape::Class::Tokens, Shape::Class::Tokens);
    m_others = std::make_unique<Sieve>(m_shapes, Shape::Class::Personal, Shape::Class::Own);
}

Shapes::~Shapes() = default;

std::vector<std::size_t> Shapes::suspectsIn(std::string_view text) const
{
    std::vector<std::size_t> suspects;
    // Alone, a pattern that starts with fixed letters is found as fast as memchr() goes.
    for (std::size_t number = 0;
         number < m_shapes.size() && m_shapes[number].kind == Shape::Class::Keys; ++number) {
        if (m_shapes[number].pattern.find(text, 0))
            suspects.push_back(number);
    }
    if (!m_tokens->empty())
        m_tokens->sift(longWordsOf(text), suspects);
    m_others->sift(text, suspects);
    return suspects;
}

ScanAction strictestAction(const Traffic::Scan& scan)
{
    ScanAction strictest = std::min({scan.keys, scan.tokens, scan.personal});
    for (const ScanPattern& pattern : scan.patterns)
        strictest = std::min(strictest, pattern.action);
    return strictest;
}

} // namespace cordon
