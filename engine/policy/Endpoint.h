#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cordon {

/// Where a connection goes. The host has one spelling, so the name checked is the name dialled.
struct Endpoint {
    std::string host; ///< Lower-case ASCII with no final dot, or an address with no brackets.
    std::uint16_t port = 0;

    /// "example.com:443" or "[2001:db8::1]:443".
    [[nodiscard]] std::string text() const;
    bool operator==(const Endpoint&) const = default;
};

/// Normalises untrusted text. Throws InvalidInput unless it is a host name or an address.
[[nodiscard]] Endpoint makeEndpoint(std::string_view host, std::uint16_t port);
[[nodiscard]] std::string normalHost(std::string_view host);

/// Reads "host:port". Throws InvalidInput.
[[nodiscard]] Endpoint parseEndpoint(std::string_view text);

/// Reads a URL, "host:port", or a host alone, which means port 443. Throws InvalidInput.
[[nodiscard]] Endpoint parseTarget(std::string_view text);

/// The endpoints that a rule covers.
struct HostPattern {
    enum class Ports { Every, Unstated, One }; // Least specific first.

    std::string host; ///< As in Endpoint, "*.example.com", or "*".
    Ports ports = Ports::Unstated;
    std::uint16_t port = 0;

    /// Reads "host", "host:port" or "host:*". Throws InvalidInput.
    [[nodiscard]] static HostPattern parse(std::string_view text);
    [[nodiscard]] static HostPattern exactly(const Endpoint& endpoint);

    [[nodiscard]] bool isWildcard() const { return host.starts_with('*'); }
    /// An unstated port covers every port here; decide() narrows that for rules that allow.
    [[nodiscard]] bool covers(const Endpoint& endpoint) const;
    /// What parse() reads back.
    [[nodiscard]] std::string text() const;
};

} // namespace cordon
