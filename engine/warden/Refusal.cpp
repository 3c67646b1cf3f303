#include "engine/warden/Refusal.h"

#include "engine/tls/Alert.h"
#include "engine/wire/Packet.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

std::string httpRefusal(const std::string& reason, bool blocked, bool withBody)
{
    const std::string body = reason + '\n';
    // Many clients show the status line alone.
    return std::string{blocked ? "HTTP/1.1 403 Blocked by Cordon" : "HTTP/1.1 502 Bad Gateway"}
           + "\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Length: "
           + std::to_string(body.size()) + "\r\nConnection: close\r\n\r\n" + (withBody ? body : "");
}

std::string sshRefusal(const std::string& reason)
{
    const auto number = [](std::size_t value) {
        return encodeNumber(htonl(static_cast<std::uint32_t>(value)));
    };
    // RFC 4253, 11.1: SSH_MSG_DISCONNECT, "host not allowed to connect", the words, no language.
    const std::string payload = '\1' + number(1) + number(reason.size()) + reason + number(0);
    const std::size_t padding = 16 - (payload.size() + 5) % 8;
    return "SSH-2.0-Cordon\r\n" + number(1 + payload.size() + padding) + static_cast<char>(padding)
           + payload + std::string(padding, '\0');
}

} // namespace

std::string refusalFor(std::string_view opening, const std::string& reason, bool blocked)
{
    constexpr std::array methods{"GET ",   "HEAD ",   "POST ",    "PUT ",
                                 "PATCH ", "DELETE ", "OPTIONS ", "CONNECT "};
    if (std::ranges::any_of(methods,
                            [&](const char* method) { return opening.starts_with(method); }))
        return httpRefusal(reason, blocked, !opening.starts_with("HEAD "));
    if (opening.starts_with("SSH-"))
        return sshRefusal(reason);
    if (opening.starts_with("\x16\x03") && blocked)
        return std::string{accessDeniedAlert};
    return {};
}

} // namespace cordon
