#pragma once

// What tells a real match from text that only looks like one.

#include <string_view>

namespace cordon {

struct Checked {
    /// How many bytes the finding has; 0 if it is none.
    std::size_t length = 0;
    /// More text is needed to tell.
    bool open = false;
};

struct Candidate {
    /// The text around the match: 16 bytes before it, if there are, and all that has come after.
    std::string_view before, match, after;
    /// Nothing more will come.
    bool whole = false;
};

using Check = Checked (*)(const Candidate&);

/// By its name in resources/scan-shapes.txt. Throws NotFound.
[[nodiscard]] Check checkNamed(std::string_view name);

} // namespace cordon
