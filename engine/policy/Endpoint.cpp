#include "engine/policy/Endpoint.h"

#include "engine/base/Error.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"
#include "engine/policy/IpAddress.h"

#include <idn2.h>

#include <algorithm>
#include <map>
#include <memory>

namespace cordon {
namespace {

constexpr auto none = std::string_view::npos;
constexpr std::size_t maxTypedHostBytes = 1024;
constexpr std::size_t maxNameBytes = 253;
constexpr std::size_t maxLabelBytes = 63;

[[noreturn]] void reject(std::string_view text, const std::string& problem)
{
    throw Error{ErrorCode::InvalidInput, '"' + printable(text.substr(0, 100)) + "\" " + problem};
}

std::string toAscii(std::string_view host)
{
    if (std::ranges::all_of(host, [](unsigned char letter) { return letter < 0x80; }))
        return asciiLower(host);
    char* converted = nullptr;
    const int status = idn2_to_ascii_8z(std::string{host}.c_str(), &converted,
                                        IDN2_NONTRANSITIONAL | IDN2_NFC_INPUT);
    const std::unique_ptr<char, decltype(&idn2_free)> owned{converted, idn2_free};
    if (status != IDN2_OK)
        reject(host, std::string{"is not a host name: "} + idn2_strerror(status));
    return owned.get();
}

bool isName(const std::string& name)
{
    const auto labels = split(name, '.');
    const auto tooLong = [](const std::string& label) { return label.size() > maxLabelBytes; };
    return !name.empty() && name.size() <= maxNameBytes && join(labels, ".") == name
           && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == none
           && std::ranges::none_of(labels, tooLong)
           && labels.back().find_first_not_of("0123456789") != none;
}

std::uint16_t parsePort(std::string_view text)
{
    const std::uint16_t port = wholeNumber<std::uint16_t>(text).value_or(0);
    if (port == 0)
        reject(text, "is not a port from 1 to 65535");
    return port;
}

struct HostAndPort {
    std::string_view host;
    std::optional<std::string_view> port;
};

HostAndPort splitPort(std::string_view text)
{
    if (text.find('@') != none)
        throw Error{ErrorCode::InvalidInput, "a host takes no user or password"};
    if (text.find('/') != none)
        reject(text, "must be a host alone, with no scheme, path or range: example.com:8443");
    const std::size_t colon = text.rfind(':');
    const bool afterBrackets = colon != none && text.substr(0, colon).ends_with(']');
    if (colon == none || (text.find(':') != colon && !afterBrackets))
        return {text, std::nullopt};
    return {text.substr(0, colon), text.substr(colon + 1)};
}

std::string bracketed(const std::string& host)
{
    return host.find(':') == none ? host : '[' + host + ']';
}

std::uint16_t portOfScheme(const std::string& scheme)
{
    static const std::map<std::string, std::uint16_t> ports{
        {"http", 80}, {"https", 443}, {"ws", 80}, {"wss", 443}, {"ssh", 22}, {"git", 9418}};
    if (!ports.contains(scheme))
        reject(scheme, "is a scheme with no known port; give the port");
    return ports.at(scheme);
}

} // namespace

std::string Endpoint::text() const
{
    return bracketed(host) + ':' + std::to_string(port);
}

std::string normalHost(std::string_view host)
{
    if (host.size() > maxTypedHostBytes || host.find('\0') != none)
        reject(host, "is not a host name or an address");
    std::string name = toAscii(host);
    if (name.starts_with('[') && name.ends_with(']') && name.find(':') != none)
        name = name.substr(1, name.size() - 2);
    else if (name.ends_with('.'))
        name.pop_back();
    if (const auto address = IpAddress::parse(name))
        return address->text();
    if (!isName(name))
        reject(host, "is not a host name or an address");
    return name;
}

Endpoint makeEndpoint(std::string_view host, std::uint16_t port)
{
    if (port == 0)
        reject("0", "is not a port from 1 to 65535");
    return {normalHost(host), port};
}

Endpoint parseEndpoint(std::string_view text)
{
    const auto [host, port] = splitPort(text);
    if (!port)
        reject(text, "needs a port, as in example.com:443 or [::1]:8080");
    return makeEndpoint(host, parsePort(*port));
}

Endpoint parseTarget(std::string_view text)
{
    std::string scheme = "https";
    if (const std::size_t end = text.find("://"); end != none) {
        scheme = asciiLower(text.substr(0, end));
        text.remove_prefix(end + 3);
        text = text.substr(0, text.find_first_of("/?#\\"));
        if (const std::size_t at = text.rfind('@'); at != none)
            text.remove_prefix(at + 1);
    }
    const auto [host, port] = splitPort(text);
    return makeEndpoint(host, port ? parsePort(*port) : portOfScheme(scheme));
}

HostPattern HostPattern::parse(std::string_view text)
{
    const auto [name, number] = splitPort(text);
    HostPattern pattern;
    if (number == "*")
        pattern.ports = Ports::Every;
    else if (number)
        pattern = {{}, Ports::One, parsePort(*number)};

    if (name == "*") {
        pattern.host = name;
        return pattern;
    }
    const bool wildcard = name.starts_with("*.");
    const std::string_view rest = name.substr(wildcard ? 2 : 0);
    if (rest.find('*') != none || name.starts_with('.'))
        reject(text, "is no pattern: a wildcard is the whole first label, as in *.example.com");
    pattern.host = normalHost(rest);
    if (wildcard && IpAddress::parse(pattern.host))
        reject(text, "is no pattern: an address takes no wildcard");
    if (wildcard)
        pattern.host.insert(0, "*.");
    return pattern;
}

HostPattern HostPattern::exactly(const Endpoint& endpoint)
{
    return {endpoint.host, Ports::One, endpoint.port};
}

bool HostPattern::covers(const Endpoint& endpoint) const
{
    if (ports == Ports::One && port != endpoint.port)
        return false;
    return isWildcard() ? endpoint.host.ends_with(std::string_view{host}.substr(1))
                        : endpoint.host == host;
}

std::string HostPattern::text() const
{
    if (ports == Ports::Unstated)
        return bracketed(host);
    return bracketed(host) + ':' + (ports == Ports::One ? std::to_string(port) : "*");
}

} // namespace cordon
