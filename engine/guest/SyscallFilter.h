#pragma once

#include "engine/base/Fd.h"

#include <span>
#include <string>

namespace cordon::guest {

/// A system call that names a path to change, and which arguments say so. -1 is none.
struct WriteCall {
    enum class Needs { Nothing, Absent, Present };

    long number;
    const char* verb;
    /// Otherwise the call fails for its own reasons, wherever it points.
    Needs needs;
    int folder;
    int path;
    int openFlags = -1;
    int secondFolder = -1;
    int secondPath = -1;
};

[[nodiscard]] std::span<const WriteCall> writeCalls();

/// The seccomp program for the agent's processes. It shows the guest agent their writes, program
/// starts and connections. In a container it also refuses the calls that reach the shared kernel's
/// larger surfaces.
class SyscallFilter {
public:
    explicit SyscallFilter(bool container);

    /// Applies it to the calling process for good. Returns the descriptor to watch it on.
    [[nodiscard]] Fd install() const;

private:
    std::string m_program;
};

} // namespace cordon::guest
