#pragma once

#include "engine/io/Loop.h"

namespace cordon {

/// Notices that the wall clock has moved on, or back, while this process stood still: the host has
/// slept, or its time was set.
class ClockWatch {
public:
    ClockWatch(Loop& loop, Callback onJump) : m_timer{loop}, m_onJump{std::move(onJump)} { wait(); }

private:
    void wait()
    {
        static constexpr Duration interval{2000};
        static constexpr Duration tolerance{1000};
        m_timer.start(interval, [this, due = systemNow() + interval] {
            if (std::chrono::abs(systemNow() - due) > tolerance)
                m_onJump();
            wait();
        });
    }

    Timer m_timer;
    Callback m_onJump;
};

} // namespace cordon
