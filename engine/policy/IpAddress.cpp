#include "engine/policy/IpAddress.h"

#include <arpa/inet.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace cordon {
namespace {

struct Block {
    Block(const char* start, unsigned length, std::string_view what = {})
        : first{IpAddress::parse(start).value()}, bits{first.isV4() ? 96 + length : length},
          kind{what}
    {
    }

    [[nodiscard]] bool holds(const IpAddress& address) const
    {
        for (unsigned bit = 0; bit < bits; ++bit) {
            if (((first.bytes.at(bit / 8) ^ address.bytes.at(bit / 8)) & (0x80U >> bit % 8)) != 0)
                return false;
        }
        return true;
    }

    IpAddress first;
    unsigned bits;
    std::string_view kind;
};

constexpr std::string_view reserved = "a reserved address";

// Documentation blocks are left out: nothing answers there, on any side of a firewall.
const std::vector<Block>& closedBlocks()
{
    static const std::vector<Block> blocks{
        {"0.0.0.0", 8, "an unspecified address"},
        {"::", 128, "an unspecified address"},
        {"127.0.0.0", 8, "a loopback address"},
        {"::1", 128, "a loopback address"},
        {"10.0.0.0", 8, "a private address"},
        {"172.16.0.0", 12, "a private address"},
        {"192.168.0.0", 16, "a private address"},
        {"fc00::", 7, "a private address"},
        {"fec0::", 10, "a private address"},
        {"64:ff9b:1::", 48, "a private address"},
        {"100.64.0.0", 10, "a carrier-grade NAT address"},
        {"169.254.0.0", 16, "a link-local address"},
        {"fe80::", 10, "a link-local address"},
        {"224.0.0.0", 4, "a multicast address"},
        {"ff00::", 8, "a multicast address"},
        {"192.0.0.0", 24, reserved},
        {"198.18.0.0", 15, reserved},
        {"240.0.0.0", 4, reserved},
        {"2001::", 32, reserved}, // Teredo, which tunnels to an IPv4 address.
    };
    return blocks;
}

/// The IPv4 address that a NAT64 or 6to4 gateway would pass the packets on to.
std::optional<IpAddress> carriedV4(const IpAddress& address)
{
    static const Block nat64{"64:ff9b::", 96};
    static const Block sixToFour{"2002::", 16};
    const std::span bytes{address.bytes};
    if (nat64.holds(address))
        return IpAddress::fromV4(bytes.last<4>());
    if (sixToFour.holds(address))
        return IpAddress::fromV4(bytes.subspan<2, 4>());
    return std::nullopt;
}

} // namespace

std::optional<IpAddress> IpAddress::parse(const std::string& text)
{
    // inet_aton stops at a space, and both functions at a null.
    if (text.find_first_not_of("0123456789abcdefABCDEFxX.:") != std::string::npos)
        return std::nullopt;
    IpAddress address;
    if (inet_pton(AF_INET6, text.c_str(), address.bytes.data()) == 1)
        return address;
    in_addr v4{};
    if (inet_aton(text.c_str(), &v4) == 0)
        return std::nullopt;
    return fromV4(std::bit_cast<std::array<std::uint8_t, 4>>(v4));
}

IpAddress IpAddress::fromV4(std::span<const std::uint8_t, 4> octets)
{
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, octets[0], octets[1], octets[2], octets[3]}};
}

bool IpAddress::isV4() const
{
    return *this == fromV4(std::span{bytes}.last<4>());
}

std::string IpAddress::text() const
{
    std::array<char, INET6_ADDRSTRLEN> buffer{};
    inet_ntop(isV4() ? AF_INET : AF_INET6, &bytes.at(isV4() ? 12 : 0), buffer.data(),
              buffer.size());
    return buffer.data();
}

std::string_view whyNotPublic(const IpAddress& address, std::span<const IpAddress> own)
{
    for (const Block& block : closedBlocks()) {
        if (block.holds(address))
            return block.kind;
    }
    if (std::ranges::find(own, address) != own.end())
        return "one of this machine's own addresses";
    if (const auto carried = carriedV4(address))
        return whyNotPublic(*carried, own);
    static const Block globalUnicast{"2000::", 3};
    return address.isV4() || globalUnicast.holds(address) ? std::string_view{} : reserved;
}

bool isLoopbackHost(const std::string& host)
{
    const auto address = IpAddress::parse(host);
    return address ? address->text().starts_with("127.") || address->text() == "::1"
                   : host == "localhost";
}

} // namespace cordon
