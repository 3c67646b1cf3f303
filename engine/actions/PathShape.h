#pragma once

#include <map>
#include <string>
#include <vector>

namespace cordon {

using Words = std::map<std::string, std::string, std::less<>>;

/// A pattern for a request's path that names some of its parts: "/repos/{owner}/*/pulls|issues/**".
class PathShape {
public:
    explicit PathShape(std::string_view text);

    /// `lower` is `parts` in lower case. Adds what it names to `names`, also if it fails.
    [[nodiscard]] bool matches(const std::vector<std::string>& parts,
                               const std::vector<std::string>& lower, Words& names) const;
    /// A matching path has one of these parts. Empty if the shape says no such thing.
    [[nodiscard]] std::vector<std::string> keys() const;

private:
    struct Part {
        std::string name;
        /// In lower case, with wildcards. Empty for any.
        std::vector<std::string> choices;
        std::size_t fewest = 1;
        bool many = false;
    };
    struct Attempt;

    [[nodiscard]] bool matchesFrom(Attempt& attempt, std::size_t wanted, std::size_t at) const;

    std::vector<Part> m_parts;
};

} // namespace cordon
