#pragma once

#include "engine/wire/Splice.h"

namespace cordon::guest {

/// A connection to a published port. It goes to the guest's 127.0.0.1, or else to its ::1, and is
/// closed if nothing listens on either.
class Inbound {
public:
    /// `onDone` runs from the loop, and may destroy this.
    Inbound(Loop& loop, Channel channel, std::uint16_t port, Callback onDone);

private:
    void tryNext();
    void onWritable();

    Loop& m_loop;
    Channel m_channel;
    std::uint16_t m_port;
    Callback m_onDone;
    int m_attempts = 0;
    Fd m_socket;
    std::optional<Watch> m_watch;
    Timer m_deadline;
    std::optional<Splice> m_splice;
};

} // namespace cordon::guest
