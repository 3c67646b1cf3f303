#include "engine/io/Listener.h"

#include <sys/socket.h>

#include <cerrno>

namespace cordon {

Listener::Listener(Loop& loop, Fd socket, std::function<void(Fd)> onConnection)
    : m_socket{std::move(socket)}, m_watch{loop, m_socket.get()}, m_backOff{loop},
      m_onConnection{std::move(onConnection)}
{
    m_watch.whenReadable([this] { accept(); });
}

void Listener::accept()
{
    Fd connection{accept4(m_socket.get(), nullptr, nullptr, SOCK_CLOEXEC)};
    if (!connection && errno != EAGAIN) {
        // Out of descriptors, most likely. The socket stays readable, so waiting on it would spin.
        m_backOff.start(Duration{100}, [this] { accept(); });
        return;
    }
    m_watch.whenReadable([this] { accept(); });
    if (connection)
        m_onConnection(std::move(connection));
}

} // namespace cordon
