#pragma once

#include "engine/wire/Mux.h"

namespace cordon {

/// Joins a channel to a socket, both ways, each waiting for the slower side.
class Splice {
public:
    /// `onDone` may destroy the splice.
    Splice(Loop& loop, Channel channel, Fd socket, Callback onDone);

    /// For a peer that never half closes: the socket's end is then the splice's.
    void endWithSocket() { m_endsWithSocket = true; }

private:
    void update();

    Channel m_channel;
    Stream m_socket;
    Callback m_onDone;
    bool m_endsWithSocket = false;
    bool m_socketEnded = false;
    bool m_socketBroken = false;
    bool m_channelEnded = false;
    bool m_channelClosed = false;
};

} // namespace cordon
