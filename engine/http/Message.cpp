#include "engine/http/Message.h"

#include "engine/base/Error.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <strings.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

constexpr std::array<std::string_view, 8> reservedNames{
    "connection", "content-length",   "host",    "http2-settings",
    "keep-alive", "proxy-connection", "upgrade", "transfer-encoding"};

bool isVisible(unsigned char byte)
{
    return byte > ' ' && byte != 0x7f;
}

bool isToken(std::string_view text)
{
    return !text.empty() && std::ranges::all_of(text, [](char byte) {
        return byte == '-' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z')
               || std::string_view{"0123456789!#$%&'*+.^_`|~"}.find(byte) != std::string_view::npos;
    });
}

bool staysOnItsLine(std::string_view text)
{
    return std::ranges::all_of(
        text, [](unsigned char byte) { return isVisible(byte) || byte == ' ' || byte == '\t'; });
}

} // namespace

void requireHttp(bool holds, const char* otherwise)
{
    if (!holds)
        throw Error{ErrorCode::Protocol, otherwise};
}

bool Header::is(std::string_view lowerName) const
{
    return name.size() == lowerName.size()
           && strncasecmp(name.data(), lowerName.data(), lowerName.size()) == 0;
}

std::optional<std::string_view> Message::find(std::string_view lowerName) const
{
    for (const Header& header : headers) {
        if (header.is(lowerName))
            return header.value;
    }
    return std::nullopt;
}

bool isReserved(const Header& header)
{
    return std::ranges::any_of(reservedNames,
                               [&](std::string_view name) { return header.is(name); });
}

void requireSound(const Headers& headers)
{
    for (const Header& header : headers) {
        requireHttp(isToken(header.name), "a header's name is not valid");
        requireHttp(!isReserved(header), "a header that frames the message is out of place");
        requireHttp(staysOnItsLine(header.value), "a header holds a control character");
    }
}

void requireSound(const Request& request)
{
    requireHttp(isToken(request.method), "the method is not valid");
    requireHttp(asciiLower(request.method) != "connect"
                    && (request.target.starts_with('/')
                        || (request.target == "*" && request.method == "OPTIONS")),
                "the request is meant for a proxy, or its path does not begin with a slash");
    requireHttp(std::ranges::all_of(request.target, isVisible)
                    && request.target.find('#') == std::string::npos,
                "the path holds a space, a control character or a #");
    requireHttp(std::ranges::all_of(request.authority, isVisible), "the host is not valid");
    requireHttp(!request.webSocket || (request.method == "GET" && !request.hasBody),
                "a WebSocket must begin with a GET that has no body");
    requireHttp(request.hasBody || request.length.value_or(0) == 0,
                "a length is declared for a body that is not there");
    requireSound(request.headers);
}

void requireSound(const Response& response)
{
    requireHttp(response.status >= 100 && response.status <= 999 && staysOnItsLine(response.reason),
                "the status is not valid");
    requireSound(response.headers);
}

std::uint64_t parseLength(std::string_view text)
{
    const auto length = wholeNumber<std::uint64_t>(text);
    requireHttp(length.has_value(), "Content-Length is not one number");
    return length.value_or(0);
}

} // namespace cordon
