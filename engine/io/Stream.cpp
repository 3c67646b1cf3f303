#include "engine/io/Stream.h"

#include "engine/base/Sockets.h"

#include <sys/socket.h>
#include <sys/uio.h>

#include <array>
#include <cerrno>

namespace cordon {
namespace {

constexpr std::size_t chunkBytes = 64 * 1024;

bool mustWait()
{
    return errno == EAGAIN || errno == EINTR;
}

/// A virtio-serial port fills each piece with one page, however much it holds.
ssize_t readByPages(int descriptor, std::array<char, chunkBytes>& buffer)
{
    constexpr std::size_t pageBytes = 4096;
    std::array<iovec, chunkBytes / pageBytes> pieces{};
    for (std::size_t index = 0; index < pieces.size(); ++index)
        pieces.at(index) = {buffer.data() + index * pageBytes, pageBytes};
    return readv(descriptor, pieces.data(), pieces.size());
}

} // namespace

Stream::Stream(Loop& loop, Fd descriptor)
    : m_descriptor{std::move(descriptor)}, m_watch{std::in_place, loop, m_descriptor.get()},
      m_loop{loop}
{
}

void Stream::start(Handlers handlers)
{
    m_handlers = std::make_shared<Handlers>(std::move(handlers));
    awaitInput();
}

void Stream::setReading(bool reading)
{
    if (std::exchange(m_reading, reading) != reading)
        awaitInput();
}

void Stream::awaitInput()
{
    if (m_watch && m_reading && !m_ended && m_handlers->onData)
        m_watch->whenReadable([this] { readSome(); });
}

void Stream::readSome()
{
    if (!m_reading)
        return;
    std::array<char, chunkBytes> buffer; // Not cleared: this is the hot path.
    const ssize_t count = m_acceptsFds ? receiveWithFd(descriptor(), buffer, m_passengers)
                                       : readByPages(descriptor(), buffer);
    m_ended = count == 0 || (count < 0 && !mustWait());
    awaitInput();
    if (m_ended) {
        fire(&Handlers::onEnd);
    } else if (count > 0) {
        const auto handlers = m_handlers;
        handlers->onData({buffer.data(), static_cast<std::size_t>(count)});
    }
}

void Stream::write(std::string_view bytes, Fd passenger)
{
    if (m_broken || !m_watch || bytes.empty())
        return;
    const bool idle = m_queue.empty();
    // What goes at once need not be copied. A failure shows again in flush().
    if (idle && !passenger)
        bytes.remove_prefix(static_cast<std::size_t>(
            std::max<ssize_t>(0, ::write(descriptor(), bytes.data(), bytes.size()))));
    if (bytes.empty())
        return;
    m_queuedBytes += bytes.size();
    if (idle || passenger || m_queue.back().bytes.size() >= chunkBytes)
        m_queue.push_back({std::string{bytes}, 0, std::move(passenger)});
    else
        m_queue.back().bytes += bytes;
    if (idle)
        flush();
}

void Stream::finish()
{
    m_finishing = true;
    if (m_queue.empty())
        flush();
}

void Stream::flush()
{
    while (!m_queue.empty()) {
        Chunk& chunk = m_queue.front();
        const std::string_view rest = std::string_view{chunk.bytes}.substr(chunk.sent);
        const ssize_t count = chunk.passenger ? sendWithFd(descriptor(), rest, chunk.passenger)
                                              : ::write(descriptor(), rest.data(), rest.size());
        if (count < 0 && mustWait()) {
            m_watch->whenWritable([this] { onWritable(); });
            return;
        }
        if (count < 0) {
            m_broken = true;
            m_queue.clear();
            m_queuedBytes = 0;
            m_loop.post(m_lifetime.guard([this] { fire(&Handlers::onBroken); }));
            return;
        }
        chunk.passenger = {};
        chunk.sent += static_cast<std::size_t>(count);
        m_queuedBytes -= static_cast<std::size_t>(count);
        if (chunk.sent == chunk.bytes.size())
            m_queue.pop_front();
    }
    if (m_finishing)
        shutdown(descriptor(), SHUT_WR);
}

void Stream::onWritable()
{
    flush();
    if (m_queue.empty() && !m_broken)
        fire(&Handlers::onDrain);
}

void Stream::fire(Callback Handlers::* handler) const
{
    const auto handlers = m_handlers; // The handler may destroy this stream.
    if ((*handlers).*handler)
        ((*handlers).*handler)();
}

Fd Stream::takeFd()
{
    if (m_passengers.empty())
        return {};
    Fd oldest = std::move(m_passengers.front());
    m_passengers.pop_front();
    return oldest;
}

Fd Stream::release()
{
    m_watch.reset();
    m_handlers = std::make_shared<Handlers>();
    return std::move(m_descriptor);
}

} // namespace cordon
