#include "engine/actions/PathShape.h"

#include "engine/base/Text.h"
#include "engine/policy/RequestLine.h"

#include <algorithm>

namespace cordon {

struct PathShape::Attempt {
    const std::vector<std::string>& parts;
    const std::vector<std::string>& lower;
    Words& names;
    /// For each run of parts, the earliest place from which it has failed. It fails from any later
    /// one too, which keeps a match linear.
    std::map<std::size_t, std::size_t> failedFrom;
};

PathShape::PathShape(std::string_view text)
{
    for (std::string word : split(text, '/')) {
        Part& part = m_parts.emplace_back();
        if (word == "**") {
            part = {.fewest = 0, .many = true};
            continue;
        }
        if (word.starts_with('{')) {
            part.many = word.ends_with("...}");
            const std::size_t end = word.find_first_of(":.}");
            part.name = word.substr(1, end - 1);
            word = word.at(end) == ':' ? word.substr(end + 1, word.size() - end - 2) : "";
        }
        part.choices = split(asciiLower(word), '|');
    }
}

std::vector<std::string> PathShape::keys() const
{
    const auto shortest = [](const std::vector<std::string>& choices) {
        return choices.empty() ? 0 : std::ranges::min(choices, {}, &std::string::size).size();
    };
    std::vector<std::string> best;
    for (const Part& part : m_parts) {
        if (join(part.choices, "").find_first_of("*?") == std::string::npos
            && shortest(part.choices) > shortest(best))
            best = part.choices;
    }
    return best;
}

bool PathShape::matches(const std::vector<std::string>& parts,
                        const std::vector<std::string>& lower, Words& names) const
{
    Attempt attempt{parts, lower, names};
    return matchesFrom(attempt, 0, 0);
}

bool PathShape::matchesFrom(Attempt& attempt, std::size_t wanted, std::size_t at) const
{
    const std::size_t count = attempt.parts.size();
    if (wanted == m_parts.size())
        return at == count;
    const Part& part = m_parts[wanted];
    const auto fits = [&](const std::string& choice) {
        return matchesWildcards(choice, attempt.lower[at]);
    };
    if (!part.choices.empty() && (at == count || std::ranges::none_of(part.choices, fits)))
        return false;
    std::size_t last = std::min(at + 1, count);
    if (part.many) {
        std::size_t& failed = attempt.failedFrom.try_emplace(wanted, count + 1).first->second;
        if (at >= failed)
            return false;
        last = std::min(failed + part.fewest - 1, count);
        failed = at;
    }
    for (std::size_t end = at + part.fewest; end <= last; ++end) {
        if (!matchesFrom(attempt, wanted + 1, end))
            continue;
        const auto first = attempt.parts.begin();
        if (!part.name.empty()) {
            attempt.names[part.name] = join(
                {first + static_cast<std::ptrdiff_t>(at), first + static_cast<std::ptrdiff_t>(end)},
                "/");
        }
        return true;
    }
    return false;
}

} // namespace cordon
