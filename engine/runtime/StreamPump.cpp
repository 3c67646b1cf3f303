#include "engine/runtime/StreamPump.h"

#include "engine/base/Sockets.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <thread>

namespace cordon {
namespace {

constexpr int mustWait = -2;
constexpr int troubles = VIR_STREAM_EVENT_ERROR | VIR_STREAM_EVENT_HANGUP;

/// On libvirt's event thread, which would call again at once while the stream stays ready.
void ring(virStream* stream, int /*events*/, void* bell)
{
    virStreamEventUpdateCallback(stream, 0);
    eventfd_write(static_cast<Fd*>(bell)->get(), 1);
}

class Pump {
public:
    Pump(std::shared_ptr<virConnect> connection, virt::Stream stream, Fd socket)
        : m_connection{std::move(connection)}, m_stream{std::move(stream)},
          m_socket{std::move(socket)}
    {
        // libvirt keeps all that arrives, so a reader that stalls loses its link.
        constexpr timeval patience{5, 0};
        setsockopt(m_socket.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    }

    void run()
    {
        const auto forget = [](void* bell) { delete static_cast<Fd*>(bell); };
        auto* bell = new Fd{dup(m_bell.get())};
        if (virStreamEventAddCallback(m_stream.get(), 0, ring, bell, forget) < 0)
            forget(bell);
        else
            copy();
        m_socket = {};
        virStreamEventRemoveCallback(m_stream.get());
        virStreamAbort(m_stream.get());
    }

private:
    void copy()
    {
        // A connection that its keep-alive closed tells no stream.
        constexpr int checkEveryMs = 1000;
        while (receive() && send() && virConnectIsAlive(m_connection.get()) == 1) {
            const bool waits = !m_unsent.empty();
            virStreamEventUpdateCallback(m_stream.get(),
                                         troubles | VIR_STREAM_EVENT_READABLE
                                             | (waits ? VIR_STREAM_EVENT_WRITABLE : 0));
            std::array<pollfd, 2> ready{
                {{m_bell.get(), POLLIN, 0},
                 {m_socket.get(), static_cast<short>(waits ? 0 : POLLIN), 0}}};
            poll(ready.data(), ready.size(), checkEveryMs);
            eventfd_t rings = 0;
            eventfd_read(m_bell.get(), &rings);
            if (waits && (ready[1].revents & POLLHUP) != 0)
                return;
        }
    }

    [[nodiscard]] bool receive()
    {
        int count = 0;
        while ((count = virStreamRecv(m_stream.get(), m_in.data(), m_in.size())) > 0) {
            if (::send(m_socket.get(), m_in.data(), static_cast<std::size_t>(count), MSG_NOSIGNAL)
                != count)
                return false;
        }
        return count == mustWait;
    }

    [[nodiscard]] bool send()
    {
        if (m_unsent.empty()) {
            const ssize_t count = recv(m_socket.get(), m_out.data(), m_out.size(), MSG_DONTWAIT);
            if (count <= 0)
                return count < 0 && errno == EAGAIN;
            m_unsent = {m_out.data(), static_cast<std::size_t>(count)};
        }
        const int sent = virStreamSend(m_stream.get(), m_unsent.data(), m_unsent.size());
        m_unsent.remove_prefix(static_cast<std::size_t>(std::max(sent, 0)));
        return sent != -1;
    }

    std::shared_ptr<virConnect> m_connection;
    virt::Stream m_stream;
    Fd m_socket;
    Fd m_bell{checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "create an event")};
    std::array<char, 64 << 10> m_in{};
    std::array<char, 64 << 10> m_out{};
    std::string_view m_unsent;
};

} // namespace

Fd pumpStream(std::shared_ptr<virConnect> connection, virt::Stream stream)
{
    auto [ours, theirs] = makeSocketPair();
    std::thread{&Pump::run,
                std::make_unique<Pump>(std::move(connection), std::move(stream), std::move(ours))}
        .detach();
    return std::move(theirs);
}

} // namespace cordon
