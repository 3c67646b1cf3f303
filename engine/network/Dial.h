#pragma once

#include "engine/io/Loop.h"
#include "engine/network/Internet.h"

#include <deque>

namespace cordon {

/// Tries addresses in turn until one connects. Destroying it gives up.
class Dial {
public:
    struct Outcome {
        Fd socket;
        std::string address; ///< The last that was tried.
        std::string failure; ///< Why the socket is empty.
    };
    /// Runs once, from the loop, and may destroy the Dial.
    using Done = std::function<void(Outcome)>;

    /// `internet` must outlive this.
    Dial(Loop& loop, const Internet& internet, const std::vector<IpAddress>& addresses,
         std::uint16_t port, Done done);

private:
    void tryNext();
    void onWritable();
    void giveUpAddress(const std::string& failure);
    void finish();

    Loop& m_loop;
    const Internet& m_internet;
    std::deque<IpAddress> m_remaining;
    std::uint16_t m_port;
    Done m_done;
    Outcome m_outcome;
    std::optional<Watch> m_watch;
    Timer m_timer;
};

} // namespace cordon
