#pragma once

#include "engine/io/Pipe.h"

#include <list>

namespace cordon {

/// Paces and counts what one sandbox's connections carry. It must outlive its pipes.
class Meter {
public:
    /// Each is 0 for no limit.
    struct Limits {
        std::uint64_t sentBytes = 0;
        std::uint64_t bytesPerSecond = 0;
    };

    /// `onSpent` runs once, when the guest tries to send more than it may.
    Meter(Loop& loop, Limits limits, Callback onSpent);

    /// It yields nothing while the meter is closed, and closes rather than pass the limit. What it
    /// yields is added to `tally`, which may be null, and must outlive it.
    [[nodiscard]] std::unique_ptr<Pipe> fromGuest(std::unique_ptr<Pipe> guest,
                                                  std::uint64_t* tally = nullptr);
    /// For the other end of such a connection, whose bytes are only paced.
    [[nodiscard]] std::unique_ptr<Pipe> towardsGuest(std::unique_ptr<Pipe> outside);

    void setOpen(bool open);
    [[nodiscard]] bool isSpent() const { return m_spent; }

private:
    class Metered;

    /// One direction. Pipes that have run ahead of the rate wait their turn.
    struct Lane {
        explicit Lane(Loop& loop) : timer{loop} {}

        std::chrono::steady_clock::time_point paidUntil;
        std::list<Metered*> all;
        std::list<Metered*> waiting;
        Timer timer;
    };

    [[nodiscard]] bool spend(std::size_t bytes);
    /// Whether the lane is now ahead of its rate.
    [[nodiscard]] bool pace(Lane& lane, std::size_t bytes) const;
    void awaitTurn(Lane& lane);

    Limits m_limits;
    Callback m_onSpent;
    Lane m_outward;
    Lane m_inward;
    std::uint64_t m_sentBytes = 0;
    bool m_open = false;
    bool m_spent = false;
};

} // namespace cordon
