#pragma once

// Changing a kept home. Failures throw Errno.

#include "engine/files/View.h"

namespace cordon {

/// Held until the descriptor closes. No guest can take it: their locks do not reach the host.
[[nodiscard]] Fd lockHome(const Tree& home);

/// Replaces the file whole or not at all, and makes the folders above it. Needs the lock.
void storeInHome(const Tree& home, const std::string& path, const std::string& content,
                 mode_t mode);

/// Removes the file, and the folders above it that this empties and the guest does not share.
void removeFromHome(const View& view, const std::string& path);

} // namespace cordon
