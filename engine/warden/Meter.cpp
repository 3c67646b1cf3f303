#include "engine/warden/Meter.h"

#include "engine/io/PipeWrapper.h"

#include <utility>

namespace cordon {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// How much idle time may be made up for. It also absorbs the timer's lateness.
constexpr Duration burstTime{50};

} // namespace

class Meter::Metered final : public PipeWrapper {
public:
    Metered(Meter& meter, Lane& lane, std::unique_ptr<Pipe> inner, std::uint64_t* tally)
        : PipeWrapper{std::move(inner)}, m_meter{meter}, m_lane{lane}, m_tally{tally},
          m_place{lane.all.insert(lane.all.end(), this)}
    {
        update();
    }

    ~Metered() override
    {
        m_lane.all.erase(m_place);
        if (m_waits)
            m_lane.waiting.remove(this);
    }

    void start(Handlers handlers) override
    {
        handlers.onData = [this, onData = std::move(handlers.onData),
                           onClosed = handlers.onClosed](std::string_view bytes) {
            if (admit(bytes.size()))
                onData(bytes);
            else
                onClosed();
        };
        PipeWrapper::start(std::move(handlers));
    }

    void setReading(bool reading) override
    {
        m_wanted = reading;
        update();
    }

    void setWaiting(bool waits)
    {
        m_waits = waits;
        update();
    }

    void update()
    {
        PipeWrapper::setReading(m_wanted && !m_waits && !m_cut && (m_meter.m_open || !isOutward()));
    }

private:
    [[nodiscard]] bool isOutward() const { return &m_lane == &m_meter.m_outward; }

    bool admit(std::size_t bytes)
    {
        if (isOutward() && !m_meter.spend(bytes)) {
            m_cut = true;
            update();
            return false;
        }
        if (m_tally != nullptr)
            *m_tally += bytes;
        if (m_meter.pace(m_lane, bytes) && !m_waits) {
            setWaiting(true);
            m_lane.waiting.push_back(this);
            m_meter.awaitTurn(m_lane);
        }
        return true;
    }

    Meter& m_meter;
    Lane& m_lane;
    std::uint64_t* m_tally;
    std::list<Metered*>::iterator m_place;
    bool m_wanted = true;
    bool m_waits = false;
    bool m_cut = false;
};

Meter::Meter(Loop& loop, Limits limits, Callback onSpent)
    : m_limits{limits}, m_onSpent{std::move(onSpent)}, m_outward{loop}, m_inward{loop}
{
}

std::unique_ptr<Pipe> Meter::fromGuest(std::unique_ptr<Pipe> guest, std::uint64_t* tally)
{
    return std::make_unique<Metered>(*this, m_outward, std::move(guest), tally);
}

std::unique_ptr<Pipe> Meter::towardsGuest(std::unique_ptr<Pipe> outside)
{
    if (m_limits.bytesPerSecond == 0)
        return outside;
    return std::make_unique<Metered>(*this, m_inward, std::move(outside), nullptr);
}

void Meter::setOpen(bool open)
{
    m_open = open;
    for (Metered* pipe : m_outward.all)
        pipe->update();
}

bool Meter::spend(std::size_t bytes)
{
    m_sentBytes += bytes;
    if (m_limits.sentBytes != 0 && m_sentBytes > m_limits.sentBytes
        && !std::exchange(m_spent, true))
        m_onSpent();
    return !m_spent;
}

bool Meter::pace(Lane& lane, std::size_t bytes) const
{
    if (m_limits.bytesPerSecond == 0)
        return false;
    const std::chrono::duration<double> cost{static_cast<double>(bytes)
                                             / static_cast<double>(m_limits.bytesPerSecond)};
    const auto now = SteadyClock::now();
    lane.paidUntil =
        std::max(lane.paidUntil, now - burstTime) + std::chrono::ceil<SteadyClock::duration>(cost);
    return lane.paidUntil > now;
}

void Meter::awaitTurn(Lane& lane)
{
    if (lane.waiting.empty())
        return;
    // At least a moment, in which the pipe that was let go takes its turn.
    const auto debt = std::chrono::ceil<Duration>(lane.paidUntil - SteadyClock::now());
    lane.timer.start(std::max(debt, Duration{1}), [this, &lane] {
        if (!lane.waiting.empty()) {
            lane.waiting.front()->setWaiting(false);
            lane.waiting.pop_front();
        }
        awaitTurn(lane);
    });
}

} // namespace cordon
