#pragma once

#include "engine/io/PipeJoin.h"
#include "engine/warden/Meter.h"
#include "engine/wire/Mux.h"

namespace cordon {

/// Carries the connections to published ports into the guest, unread. What the guest answers counts
/// as sent, and waits while the gates are closed.
class PortGate {
public:
    /// Leaves most of the link's channels to the guest. Further connections are closed at once.
    static constexpr std::size_t maxConnections = 256;

    /// What it is given must outlive it.
    PortGate(Loop& loop, Mux& link, Meter& meter) : m_loop{loop}, m_link{link}, m_meter{meter} {}

    void admit(std::uint16_t hostPort, std::uint16_t guestPort, Fd socket);
    /// Ends the connections that came by this port.
    void close(std::uint16_t hostPort) { m_connections.erase(hostPort); }

private:
    Loop& m_loop;
    Mux& m_link;
    Meter& m_meter;
    std::multimap<std::uint16_t, std::optional<PipeJoin>> m_connections;
};

} // namespace cordon
