#pragma once

#include "engine/base/Files.h"

#include <deque>
#include <span>

namespace cordon {

/// Replaces any socket file at `path`. Throws.
[[nodiscard]] Fd listenUnix(const Path& path);
/// Empty if nothing listens there.
[[nodiscard]] Fd connectUnix(const Path& path);
[[nodiscard]] std::pair<Fd, Fd> makeSocketPair();

/// Whether the other end of a Unix socket belongs to this process's user.
[[nodiscard]] bool peerIsSameUser(const Fd& socket);

/// send(2), with a descriptor that travels with the first byte.
ssize_t sendWithFd(int socket, std::string_view bytes, const Fd& passenger);
/// recv(2), adding any descriptor that came along to `passengers`.
ssize_t receiveWithFd(int socket, std::span<char> buffer, std::deque<Fd>& passengers);

} // namespace cordon
