#pragma once

#include "engine/base/Fd.h"

#include <sys/ioctl.h>

#include <optional>
#include <string>
#include <vector>

namespace cordon::guest {

class SyscallFilter;

struct SpawnRequest {
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    std::string folder;
    std::optional<winsize> terminal;
    /// With a terminal: standard error still gets a pipe of its own.
    bool separateErrors = false;
    bool mayGainPrivileges = false;
    bool asRoot = false;
    /// Of the agent's user in a machine. 0 leaves the kernel's limit.
    unsigned maxProcesses = 0;
};

struct Spawned {
    int pid = 0;
    /// With a terminal, these two are its master side.
    Fd input;
    Fd output;
    /// Empty if errors go to the terminal.
    Fd errors;
    /// For Observer::watch().
    Fd courier;
};

/// Starts a command as the agent's user, in a session of its own, without waiting for anything
/// that the caller's loop serves. A command that cannot run says so on its standard error and ends
/// with 127 or 126, as in a shell.
[[nodiscard]] Spawned spawn(const SpawnRequest& request, const SyscallFilter& filter);

} // namespace cordon::guest
