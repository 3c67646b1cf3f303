#pragma once

#include <map>
#include <optional>
#include <string>

namespace cordon {

/// Boils the thousands of lines that the image's build prints down to a few dozen sentences.
class BuildLog {
public:
    /// What to tell the user on seeing this line, if anything.
    [[nodiscard]] std::optional<std::string> read(const std::string& line);

private:
    std::map<std::string, int> m_counts;
};

} // namespace cordon
