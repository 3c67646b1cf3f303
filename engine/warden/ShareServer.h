#pragma once

#include "engine/files/FileGate.h"
#include "engine/warden/Plan.h"
#include "engine/wire/Mux.h"

namespace cordon {

/// Runs one share's file gate on a channel. While the gates are closed, the guest can still read;
/// its changes wait, in order.
class ShareServer {
public:
    struct Handlers {
        std::function<bool()> gatesOpen;
        std::function<void(const FileEvent&)> onEvent;
    };

    ShareServer(Loop& loop, const Share& share, Handlers handlers);

    /// Throws Protocol the second time.
    void serve(Channel channel);
    /// Goes on with what waits, if the gates are open. Throws as FileGate::serve() does.
    void resume();

private:
    void pump();
    [[nodiscard]] bool mayServe(std::string_view request) const;
    void watchHost();

    Handlers m_handlers;
    bool m_recorded;
    std::optional<Channel> m_channel;
    MessageReader m_requests{maxFuseMessageBytes, MessageReader::Length::Inclusive};
    std::deque<std::string> m_waiting;
    std::size_t m_waitingBytes = 0;
    FileGate m_gate;
    std::optional<Watch> m_hostChanges;
};

} // namespace cordon
