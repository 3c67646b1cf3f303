#pragma once

#include "engine/base/Files.h"

#include <string>

namespace cordon {

/// Where Cordon keeps things: the XDG folders, or four folders of CORDON_HOME.
struct Paths {
    Path config;  ///< What the user writes: policy.toml.
    Path data;    ///< What cannot be made again: the log, keys, rules, sandboxes, homes.
    Path cache;   ///< What can: images and agent installs.
    Path runtime; ///< Sockets and locks.

    /// Creates nothing.
    [[nodiscard]] static Paths fromEnvironment();
    [[nodiscard]] static Paths under(const Path& home);

    /// Creates the runtime folder and returns a name for it that leaves room for socket paths,
    /// which end at 108 bytes. Where its own name is too long, that is a private link in /tmp.
    [[nodiscard]] Path socketFolder() const;

    [[nodiscard]] Path apiSocket() const { return socketFolder() / "api.sock"; }
    [[nodiscard]] Path engineLog() const { return data / "engine.log"; }
};

/// A program that was built or installed beside the running one.
[[nodiscard]] Path siblingProgram(const std::string& name);

[[nodiscard]] std::string currentUserName();
[[nodiscard]] Path userHome();

/// Empty if unset.
[[nodiscard]] std::string environmentValue(const char* name);

} // namespace cordon
