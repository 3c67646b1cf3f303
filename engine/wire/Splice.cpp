#include "engine/wire/Splice.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace cordon {

Splice::Splice(Loop& loop, Channel channel, Fd socket, Callback onDone)
    : m_channel{std::move(channel)}, m_socket{loop, std::move(socket)}, m_onDone{std::move(onDone)}
{
    // The sender has already decided how to cut its data.
    const int enabled = 1;
    setsockopt(m_socket.descriptor(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);

    const auto toChannel = [this](std::string_view bytes) {
        m_channel.write(bytes);
        update();
    };
    const auto toSocket = [this](std::string_view bytes) {
        m_socket.write(bytes);
        update();
    };
    const auto note = [this](bool& fact) {
        return [this, &fact] {
            fact = true;
            if (m_socketEnded)
                m_channel.finish();
            if (m_channelEnded)
                m_socket.finish();
            update();
        };
    };
    const auto drained = [this] { update(); };
    m_socket.start({toChannel, note(m_socketEnded), drained, note(m_socketBroken)});
    m_channel.start({toSocket, note(m_channelEnded), drained, note(m_channelClosed)});
}

void Splice::update()
{
    m_channel.setReading(m_socket.queued() < Pipe::highWaterBytes);
    m_socket.setReading(m_channel.queued() < Pipe::highWaterBytes);
    const bool nothingToSend = m_channelEnded || m_socketBroken;
    if ((m_socketEnded && m_endsWithSocket)
        || (m_socket.queued() == 0 && (m_channelClosed || (m_socketEnded && nothingToSend))))
        Callback{m_onDone}();
}

} // namespace cordon
