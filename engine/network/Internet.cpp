#include "engine/network/Internet.h"

#include "engine/base/Error.h"

#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <bit>
#include <cstring>
#include <memory>

namespace cordon {
namespace {

void addAddress(std::vector<IpAddress>& list, const sockaddr* address)
{
    if (address && address->sa_family == AF_INET) {
        const in_addr v4 = reinterpret_cast<const sockaddr_in*>(address)->sin_addr;
        list.push_back(IpAddress::fromV4(std::bit_cast<std::array<std::uint8_t, 4>>(v4)));
    } else if (address && address->sa_family == AF_INET6) {
        const in6_addr v6 = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
        list.push_back(std::bit_cast<IpAddress>(v6));
    }
}

template <typename SocketAddress>
Fd connectTo(int family, const SocketAddress& address)
{
    Fd link{checked(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "connect")};
    // The guest has already chosen how to batch its writes.
    const int on = 1;
    checked(setsockopt(link.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "connect");
    if (connect(link.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0
        && errno != EINPROGRESS)
        throwSystemError("connect");
    return link;
}

} // namespace

std::vector<IpAddress> resolveName(const std::string& name)
{
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int status = getaddrinfo(name.c_str(), nullptr, &hints, &first); status != 0)
        throw Error{ErrorCode::Unavailable, gai_strerror(status)};
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owned{first, freeaddrinfo};
    std::vector<IpAddress> addresses;
    for (const addrinfo* entry = first; entry; entry = entry->ai_next)
        addAddress(addresses, entry->ai_addr);
    return addresses;
}

Fd startConnecting(const IpAddress& address, std::uint16_t port)
{
    if (address.isV4()) {
        sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(port)};
        std::memcpy(&v4.sin_addr, &address.bytes[12], sizeof v4.sin_addr);
        return connectTo(AF_INET, v4);
    }
    return connectTo(AF_INET6, sockaddr_in6{.sin6_family = AF_INET6,
                                            .sin6_port = htons(port),
                                            .sin6_addr = std::bit_cast<in6_addr>(address)});
}

std::vector<IpAddress> interfaceAddresses()
{
    ifaddrs* first = nullptr;
    checked(getifaddrs(&first), "list this machine's addresses");
    const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owned{first, freeifaddrs};
    std::vector<IpAddress> addresses;
    for (const ifaddrs* entry = first; entry; entry = entry->ifa_next)
        addAddress(addresses, entry->ifa_addr);
    return addresses;
}

} // namespace cordon
