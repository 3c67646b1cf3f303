#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

namespace cordon::guest {

/// Turns each TCP packet that leaves the guest back toward one local listener, and the listener's
/// packets back to the sender, so that this kernel's own TCP serves both ends. The listener sees
/// a connection from the address that was dialled and a port that names the flow.
class Reflector {
public:
    struct Flow {
        std::uint16_t sourcePort = 0;
        std::uint32_t address = 0;
        std::uint16_t port = 0;
        auto operator<=>(const Flow&) const = default;
    };

    explicit Reflector(std::uint16_t listenerPort) : m_listenerPort{listenerPort} {}

    /// Rewrites an IPv4 packet in place. False if it is to be dropped. Unless it is `summed`, its
    /// checksum covers only the addresses, as the kernel leaves it for a device to finish.
    [[nodiscard]] bool reflect(std::span<char> packet, bool summed = true);

    /// The flow behind an accepted connection. Its port is not reused until release().
    [[nodiscard]] std::optional<Flow> claim(std::uint16_t flowPort);
    void release(std::uint16_t flowPort);

private:
    struct Slot {
        Flow flow;
        bool claimed = false;
    };

    [[nodiscard]] std::uint16_t portFor(const Flow& flow);

    std::uint16_t m_listenerPort;
    std::uint16_t m_lastPort = 0;
    std::map<std::uint16_t, Slot> m_slots;
    std::map<Flow, std::uint16_t> m_ports;
};

} // namespace cordon::guest
