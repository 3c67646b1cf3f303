#pragma once

#include <cstdint>
#include <string>

namespace cordon {

/// A change that the guest made to the host or tried to, or its reading of a watched file.
struct FileEvent {
    enum class Outcome {
        Done,
        ReadOnly,
        Unsafe,
        /// Past a limit, or not allowed by the user.
        Withheld,
        Protected,
    };

    /// write, delete, rename, mkdir, link, chmod, touch or read.
    std::string verb;
    std::string path;
    /// Where a rename comes from, or a link leads.
    std::string other;
    bool created = false;
    /// The guest's claim.
    std::uint32_t pid = 0;
    Outcome outcome = Outcome::Done;
    /// Of a refusal.
    std::string reason;
    /// The journal's, or 0.
    std::uint64_t step = 0;
    /// The id of the approval that decided it, if one did.
    std::string approval;
};

} // namespace cordon
