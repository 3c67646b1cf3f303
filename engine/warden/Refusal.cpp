#include "engine/warden/Refusal.h"

#include "engine/inspect/Opening.h"
#include "engine/tls/Alert.h"
#include "engine/wire/Packet.h"

#include <arpa/inet.h>

#include <utility>

namespace cordon {
namespace {

/// How long a refused client gets to show its protocol, and then to read the refusal.
constexpr Duration lingerTime{3000};
constexpr Duration handshakeTime = std::chrono::seconds{15};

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

Refusal::Refusal(Loop& loop, std::unique_ptr<Pipe> guest, Words words, Secure secure,
                 Callback onDone)
    : m_guest{std::move(guest)}, m_words{std::move(words)}, m_secure{std::move(secure)},
      m_onDone{std::move(onDone)}, m_linger{loop}
{
    listen();
}

void Refusal::listen()
{
    m_linger.start(lingerTime, m_onDone);
    // The rest is read and dropped: closing on unread data would reset the connection, and the
    // client would never see the reason.
    m_guest->start({[this](std::string_view bytes) { answer(bytes); }, m_onDone, [] {}, m_onDone});
    m_guest->setReading(true);
}

void Refusal::answer(std::string_view opening)
{
    if (m_answered)
        return;
    const Opening spoken = classify(opening);
    if (spoken == Opening::Tls && m_secure) {
        m_linger.start(handshakeTime, m_onDone);
        m_guest = std::exchange(m_secure, {})(
            std::move(m_guest), std::string{opening}, [this](const Handshake& handshake) {
                handshake.failure.empty() ? listen() : Callback{m_onDone}();
            });
        return;
    }
    m_answered = true;
    if (spoken == Opening::Http1)
        m_guest->write(httpRefusal(m_words.reason, m_words.blocked, !opening.starts_with("HEAD ")));
    else if (opening.starts_with("SSH-"))
        m_guest->write(sshRefusal(m_words.reason));
    else if (spoken == Opening::Tls && m_words.blocked)
        m_guest->write(accessDeniedAlert);
    m_guest->finish();
}

} // namespace cordon
