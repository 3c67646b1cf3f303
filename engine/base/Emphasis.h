#pragma once

#include <string>

namespace cordon {

/// A prompt's summary without the marks of its emphasis.
[[nodiscard]] inline std::string plainSummary(std::string summary)
{
    std::erase(summary, '*');
    return summary;
}

} // namespace cordon
