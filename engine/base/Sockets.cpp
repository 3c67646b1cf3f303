#include "engine/base/Sockets.h"

#include "engine/base/Error.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstring>

namespace cordon {
namespace {

sockaddr_un addressOf(const Path& path)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.native().size() >= sizeof address.sun_path)
        throw Error{ErrorCode::InvalidInput, "the socket path " + path.string() + " is too long"};
    path.native().copy(address.sun_path, sizeof address.sun_path);
    return address;
}

Fd makeSocket()
{
    return Fd{checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a socket")};
}

/// A message with room for one descriptor.
struct Envelope {
    Envelope(const char* data, std::size_t size) : bytes{const_cast<char*>(data), size} {}

    iovec bytes;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_iov = &bytes,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = CMSG_LEN(sizeof(int))};
};

} // namespace

Fd listenUnix(const Path& path)
{
    const sockaddr_un address = addressOf(path);
    const std::string action = "listen on " + path.string();
    Fd listener = makeSocket();
    unlink(path.c_str());
    checked(bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
            action);
    checked(listen(listener.get(), SOMAXCONN), action);
    return listener;
}

Fd connectUnix(const Path& path)
{
    const sockaddr_un address = addressOf(path);
    Fd connection = makeSocket();
    if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0)
        return {};
    return connection;
}

std::pair<Fd, Fd> makeSocketPair()
{
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "create sockets");
    return {Fd{ends[0]}, Fd{ends[1]}};
}

bool peerIsSameUser(const Fd& socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0
           && peer.uid == geteuid();
}

ssize_t sendWithFd(int socket, std::string_view bytes, const Fd& passenger)
{
    Envelope envelope{bytes.data(), bytes.size()};
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    const int descriptor = passenger.get();
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    return sendmsg(socket, &envelope.header, MSG_NOSIGNAL);
}

ssize_t receiveWithFd(int socket, std::span<char> buffer, std::deque<Fd>& passengers)
{
    Envelope envelope{buffer.data(), buffer.size()};
    const ssize_t count = recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC);
    const cmsghdr* rights = count > 0 ? CMSG_FIRSTHDR(&envelope.header) : nullptr;
    if (rights != nullptr && rights->cmsg_type == SCM_RIGHTS) {
        int descriptor = -1;
        std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
        passengers.emplace_back(descriptor);
    }
    return count;
}

} // namespace cordon
