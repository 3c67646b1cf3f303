#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cordon {

struct IpAddress {
    /// IPv4 is held in its mapped form, ::ffff:a.b.c.d, so that both spellings are one address.
    std::array<std::uint8_t, 16> bytes{};

    /// Takes every spelling that the C library does: 0x7f.1, 2130706433, ::ffff:127.0.0.1.
    [[nodiscard]] static std::optional<IpAddress> parse(const std::string& text);
    [[nodiscard]] static IpAddress fromV4(std::span<const std::uint8_t, 4> octets);

    [[nodiscard]] bool isV4() const;
    [[nodiscard]] std::string text() const;
    bool operator==(const IpAddress&) const = default;
};

/// Why an address is not on the public internet, as in "a loopback address"; empty if it is.
/// `own` lists this machine's addresses.
[[nodiscard]] std::string_view whyNotPublic(const IpAddress& address,
                                            std::span<const IpAddress> own = {});

/// For a host in its normal spelling.
[[nodiscard]] bool isLoopbackHost(const std::string& host);

} // namespace cordon
