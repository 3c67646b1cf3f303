#include "engine/base/Spelling.h"

#include "engine/base/Text.h"

#include <algorithm>
#include <numeric>

namespace cordon {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = row[at];
            row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::optional<std::string> nearestWord(std::string_view typed,
                                       const std::vector<std::string>& candidates)
{
    const std::string word = asciiLower(typed.substr(0, 64));
    std::optional<std::string> nearest;
    std::size_t least = std::string::npos;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = editDistance(word, candidate);
        const bool part = word.size() >= 3
                          && (candidate.find(word) != std::string::npos
                              || word.find(candidate) != std::string::npos);
        const std::size_t tolerated = std::clamp<std::size_t>(candidate.size() / 2, 1, 3);
        if ((distance <= tolerated || part) && distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string unknownKeyWords(const std::string& key, const std::vector<std::string>& known)
{
    const auto meant = nearestWord(key, known);
    return "unknown key; "
           + (meant ? "did you mean " + *meant + '?' : "the keys here are " + join(known, ", "));
}

} // namespace cordon
