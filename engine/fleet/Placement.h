#pragma once

#include <string>

namespace cordon {

/// What stands for this computer where a host is named.
constexpr const char* localHostName = "local";

/// Where a sandbox's guest runs.
struct Placement {
    /// Empty for this computer.
    std::string host;
    /// Of a microVM on this computer, as engine.toml names it.
    std::string backend = "qemu";
};

} // namespace cordon
