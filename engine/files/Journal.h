#pragma once

#include <cstdint>
#include <string>

namespace cordon {

/// A change that is about to be made to a host folder. Paths are relative to it.
struct HostChange {
    enum class Kind {
        /// An absent name becomes a file, folder, link or special file.
        Create,
        /// An existing file is written or truncated.
        Write,
        /// Its mode or times.
        Attributes,
        /// A file, a link or an empty folder.
        Remove,
        /// `from`, with all below it, moves to `path`, replacing whatever is there.
        Rename,
        Exchange,
    };

    Kind kind = Kind::Write;
    std::string path;
    std::string from;
};

/// Sees each change to a host folder before it is made. Calls come from one thread and may block.
class Journal {
public:
    virtual ~Journal() = default;

    /// Returns the step's number, which rises from one and goes into the change's event. Throwing
    /// Errno refuses the change.
    virtual std::uint64_t begin(const HostChange& change) = 0;
    /// The step is over; `happened` is false if the change failed. A step that opened a file (a
    /// Write, or the Create of a file) ends only when the guest closes it, so other steps, even on
    /// that file, may begin and end meanwhile. If the warden is killed, a step never ends.
    virtual void end(std::uint64_t step, bool happened) = 0;
};

} // namespace cordon
