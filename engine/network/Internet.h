#pragma once

#include "engine/base/Fd.h"
#include "engine/base/Time.h"
#include "engine/policy/IpAddress.h"

#include <functional>
#include <vector>

namespace cordon {

/// The system's. Each throws on failure.
[[nodiscard]] std::vector<IpAddress> resolveName(const std::string& name);
[[nodiscard]] Fd startConnecting(const IpAddress& address, std::uint16_t port);
[[nodiscard]] std::vector<IpAddress> interfaceAddresses();

/// Every way in which the network gate touches the world, so that a test can replace them.
struct Internet {
    /// Blocks; called from several threads at once.
    std::function<std::vector<IpAddress>(const std::string& name)> resolve = resolveName;
    /// Never blocks. The socket becomes writable once it has connected or failed.
    std::function<Fd(const IpAddress& address, std::uint16_t port)> dial = startConnecting;
    std::function<std::vector<IpAddress>()> ownAddresses = interfaceAddresses;
    /// Gives a stored secret's value, or the reason that there is none, on the loop's thread.
    using WithPassword = std::function<void(std::string_view password, const std::string& failure)>;
    std::function<void(const std::string& secretName, WithPassword)> proxyPassword;

    Duration resolveTimeout = std::chrono::seconds{15};
    /// For one address, while others remain to be tried; and for the last.
    Duration addressTimeout = std::chrono::seconds{4};
    Duration lastAddressTimeout = std::chrono::seconds{15};
};

} // namespace cordon
