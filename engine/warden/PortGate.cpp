#include "engine/warden/PortGate.h"

namespace cordon {

void PortGate::admit(std::uint16_t hostPort, std::uint16_t guestPort, Fd socket)
{
    if (!socket || m_connections.size() >= maxConnections || m_meter.isSpent())
        return;
    auto guest =
        std::make_unique<Channel>(m_link.open(ChannelKind::Inbound, encodeNumber(guestPort)));
    const auto place = m_connections.emplace(hostPort, std::nullopt);
    place->second.emplace(m_meter.fromGuest(std::move(guest)),
                          m_meter.towardsGuest(socketPipe(m_loop, std::move(socket))),
                          [this, place] { m_connections.erase(place); });
}

} // namespace cordon
