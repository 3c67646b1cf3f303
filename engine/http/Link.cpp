#include "engine/http/Link.h"

#include <utility>

namespace cordon {
namespace {

/// Closing on unread input resets a connection, and the peer may then never see the last response.
constexpr Duration lingerTime{3000};

} // namespace

Link::Link(Loop& loop, std::unique_ptr<Pipe> pipe, HttpConnection::Handlers itsHandlers,
           Callback turn)
    : handlers{std::move(itsHandlers)}, m_loop{loop}, m_pipe{std::move(pipe)},
      m_turn{std::move(turn)}, m_linger{loop}
{
    const auto gather = [this](std::string_view bytes) {
        input += bytes;
        m_pipe->setReading(input.size() < Pipe::highWaterBytes);
        wake();
    };
    const auto note = [this](bool& fact) {
        return [this, &fact] {
            fact = true;
            wake();
        };
    };
    m_pipe->start({gather, note(m_inputEnded), [this] { wake(); }, note(m_gone)});
    wake();
}

std::shared_ptr<Transfer> Link::makeTransfer()
{
    return std::make_shared<Transfer>(m_loop, m_lifetime.guard([this] { wake(); }));
}

void Link::wake()
{
    if (!std::exchange(m_awake, true))
        m_loop.post(m_lifetime.guard([this] { takeTurn(); }));
}

void Link::close()
{
    if (!std::exchange(m_closing, true))
        wake();
}

void Link::reportMalformed(const std::string& what) const
{
    if (handlers.onMalformed)
        handlers.onMalformed(what);
}

bool Link::hasRoom() const
{
    return m_gone || output.size() + m_pipe->queued() < Pipe::highWaterBytes;
}

void Link::takeTurn()
{
    m_awake = false;
    const bool wasClosing = m_closing;
    m_awaitsReader = false;
    m_turn();
    const bool wasFull = !hasRoom();
    if (!output.empty() && !m_gone)
        m_pipe->write(output);
    output.clear();
    if ((m_finishing || wasClosing) && !std::exchange(m_finished, true))
        m_pipe->finish();
    if (wasFull && hasRoom())
        wake();
    if (m_gone && !m_awaitsReader)
        close();
    if (m_closing)
        input.clear();
    m_pipe->setReading(input.size() < Pipe::highWaterBytes);
    if (wasClosing)
        windDown();
}

void Link::windDown()
{
    const auto tell = [this] {
        if (!std::exchange(m_closeTold, true))
            Callback{handlers.onClosed}();
    };
    if (m_gone || (m_inputEnded && m_pipe->queued() == 0))
        tell();
    else if (m_pipe->queued() == 0 && !m_linger.active())
        m_linger.start(lingerTime, tell);
}

} // namespace cordon
