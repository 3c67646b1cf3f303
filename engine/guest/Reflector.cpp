#include "engine/guest/Reflector.h"

#include <arpa/inet.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>

#include <cstring>

namespace cordon::guest {
namespace {

/// Sets a 16-bit field and mends the checksum, as RFC 1624 describes.
void rewrite(std::uint16_t& field, std::uint16_t value, std::uint16_t& checksum)
{
    value = htons(value);
    std::uint32_t sum = (~checksum & 0xffffU) + (~field & 0xffffU) + value;
    sum = (sum & 0xffffU) + (sum >> 16);
    checksum = static_cast<std::uint16_t>(~(sum + (sum >> 16)));
    field = value;
}

} // namespace

bool Reflector::reflect(std::span<char> packet, bool summed)
{
    iphdr ip{};
    tcphdr tcp{};
    if (packet.size() < sizeof ip)
        return false;
    std::memcpy(&ip, packet.data(), sizeof ip);
    const std::size_t tcpStart = ip.ihl * 4U;
    if (ip.version != 4 || ip.protocol != IPPROTO_TCP || packet.size() < tcpStart + sizeof tcp)
        return false;
    std::memcpy(&tcp, &packet[tcpStart], sizeof tcp);

    const std::uint16_t addressesSum = tcp.check;
    if (ntohs(tcp.source) == m_listenerPort) {
        const auto slot = m_slots.find(ntohs(tcp.dest));
        if (slot == m_slots.end())
            return false;
        rewrite(tcp.source, slot->second.flow.port, tcp.check);
        rewrite(tcp.dest, slot->second.flow.sourcePort, tcp.check);
    } else {
        rewrite(tcp.source, portFor({ntohs(tcp.source), ntohl(ip.daddr), ntohs(tcp.dest)}),
                tcp.check);
        rewrite(tcp.dest, m_listenerPort, tcp.check);
    }
    if (!summed)
        tcp.check = addressesSum;
    std::swap(ip.saddr, ip.daddr); // Changes neither checksum.
    std::memcpy(packet.data(), &ip, sizeof ip);
    std::memcpy(&packet[tcpStart], &tcp, sizeof tcp);
    return true;
}

std::uint16_t Reflector::portFor(const Flow& flow)
{
    if (const auto found = m_ports.find(flow); found != m_ports.end())
        return found->second;
    // Ports go round, so a closed flow's last packets still find their way. Far fewer can be
    // claimed than exist.
    do {
        ++m_lastPort;
    } while (m_lastPort == 0 || m_slots[m_lastPort].claimed);
    m_ports.erase(m_slots[m_lastPort].flow);
    m_slots[m_lastPort].flow = flow;
    return m_ports[flow] = m_lastPort;
}

std::optional<Reflector::Flow> Reflector::claim(std::uint16_t flowPort)
{
    const auto slot = m_slots.find(flowPort);
    if (slot == m_slots.end())
        return std::nullopt;
    slot->second.claimed = true;
    return slot->second.flow;
}

void Reflector::release(std::uint16_t flowPort)
{
    m_slots[flowPort].claimed = false;
}

} // namespace cordon::guest
