#include "engine/io/PipeJoin.h"

namespace cordon {

PipeJoin::PipeJoin(std::unique_ptr<Pipe> first, std::unique_ptr<Pipe> second, Callback onDone)
    : m_sides{{{std::move(first)}, {std::move(second)}}}, m_onDone{std::move(onDone)}
{
    forward(m_sides[0], m_sides[1]);
    forward(m_sides[1], m_sides[0]);
}

void PipeJoin::noteEndOfFirst()
{
    m_sides[0].ended = true;
    m_sides[1].pipe->finish();
}

void PipeJoin::forward(Side& from, Side& to)
{
    const auto onData = [this, &to](std::string_view bytes) {
        to.pipe->write(bytes);
        update();
    };
    const auto onEnd = [this, &from, &to] {
        from.ended = true;
        to.pipe->finish();
        update();
    };
    const auto onClosed = [this, &from] {
        from.closed = true;
        update();
    };
    from.pipe->start({onData, onEnd, [this] { update(); }, onClosed});
    from.pipe->setReading(true);
}

void PipeJoin::update()
{
    auto& [first, second] = m_sides;
    first.pipe->setReading(second.pipe->queued() < Pipe::highWaterBytes);
    second.pipe->setReading(first.pipe->queued() < Pipe::highWaterBytes);
    const auto flushed = [](const Side& side) { return side.closed || side.pipe->queued() == 0; };
    if (flushed(first) && flushed(second)
        && (first.closed || second.closed || (first.ended && second.ended)))
        Callback{m_onDone}();
}

} // namespace cordon
