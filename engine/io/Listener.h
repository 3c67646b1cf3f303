#pragma once

#include "engine/base/Fd.h"
#include "engine/io/Loop.h"

namespace cordon {

/// Accepts connections on a listening socket. `onConnection` must not destroy it.
class Listener {
public:
    Listener(Loop& loop, Fd socket, std::function<void(Fd)> onConnection);

private:
    void accept();

    Fd m_socket;
    Watch m_watch;
    Timer m_backOff;
    std::function<void(Fd)> m_onConnection;
};

} // namespace cordon
