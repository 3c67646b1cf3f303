#include "engine/guest/Inbound.h"

#include <netinet/in.h>

namespace cordon::guest {
namespace {

/// For a server that listens but has stopped accepting.
constexpr std::chrono::seconds connectTimeout{30};

/// Empty if it failed at once.
template <typename Address>
Fd startConnecting(int family, const Address& address)
{
    Fd link{socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    const int result =
        connect(link.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
    return result == 0 || errno == EINPROGRESS ? std::move(link) : Fd{};
}

} // namespace

Inbound::Inbound(Loop& loop, Channel channel, std::uint16_t port, Callback onDone)
    : m_loop{loop}, m_channel{std::move(channel)}, m_port{htons(port)}, m_onDone{std::move(onDone)},
      m_deadline{loop}
{
    tryNext();
}

void Inbound::tryNext()
{
    m_watch.reset();
    m_socket = {};
    while (!m_socket && m_attempts < 2) {
        m_socket =
            m_attempts++ == 0
                ? startConnecting(AF_INET,
                                  sockaddr_in{AF_INET, m_port, {htonl(INADDR_LOOPBACK)}, {}})
                : startConnecting(AF_INET6, sockaddr_in6{AF_INET6, m_port, 0, in6addr_loopback, 0});
    }
    m_deadline.start(m_socket ? Duration{connectTimeout} : Duration{}, m_onDone);
    if (m_socket)
        m_watch.emplace(m_loop, m_socket.get()).whenWritable([this] { onWritable(); });
}

void Inbound::onWritable()
{
    int failure = 0;
    socklen_t size = sizeof failure;
    if (getsockopt(m_socket.get(), SOL_SOCKET, SO_ERROR, &failure, &size) < 0 || failure != 0) {
        tryNext();
        return;
    }
    m_deadline.cancel();
    m_watch.reset();
    m_splice.emplace(m_loop, std::move(m_channel), std::move(m_socket), m_onDone);
}

} // namespace cordon::guest
