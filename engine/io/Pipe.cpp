#include "engine/io/Pipe.h"

#include "engine/io/Stream.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace cordon {
namespace {

class SocketPipe final : public Pipe {
public:
    SocketPipe(Loop& loop, Fd socket) : m_loop{loop}, m_stream{loop, std::move(socket)}
    {
        // The writer has already decided how to cut its data.
        const int enabled = 1;
        setsockopt(m_stream.descriptor(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    }

    void start(Handlers handlers) override
    {
        m_onClosed = std::move(handlers.onClosed);
        // A server may answer and close before it has read all: its answer still counts.
        m_stream.start({.onData = std::move(handlers.onData),
                        .onEnd = noting(m_ended, std::move(handlers.onEnd)),
                        .onDrain = handlers.onDrain,
                        .onBroken = noting(m_broken, handlers.onDrain)});
    }

    void setReading(bool reading) override { m_stream.setReading(reading); }
    void write(std::string_view bytes) override { m_stream.write(bytes); }
    void finish() override { m_stream.finish(); }
    [[nodiscard]] std::size_t queued() const override { return m_stream.queued(); }

private:
    Callback noting(bool& fact, Callback handler)
    {
        return [this, &fact, handler = std::move(handler)] {
            fact = true;
            if (m_ended && m_broken)
                m_loop.post(m_lifetime.guard([this] { Callback{m_onClosed}(); }));
            handler();
        };
    }

    Loop& m_loop;
    Stream m_stream;
    Callback m_onClosed;
    bool m_ended = false;
    bool m_broken = false;
    Lifetime m_lifetime;
};

} // namespace

std::unique_ptr<Pipe> socketPipe(Loop& loop, Fd socket)
{
    return std::make_unique<SocketPipe>(loop, std::move(socket));
}

} // namespace cordon
