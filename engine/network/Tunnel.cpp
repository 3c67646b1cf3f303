#include "engine/network/Tunnel.h"

#include "engine/base/Text.h"
#include "engine/crypto/Base64.h"

#include <sys/socket.h>

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxAnswerBytes = 16 << 10;
constexpr Duration answerTime = std::chrono::seconds{30};
constexpr auto hungUp = "the proxy closed the connection";

/// Of the answer only its status is repeated: the reason reaches the guest.
std::string failureIn(const std::string& answer)
{
    const auto words = split(answer.substr(0, answer.find('\r')), ' ');
    if (words.size() < 2 || !words[0].starts_with("HTTP/1.") || words[1].size() != 3)
        return "the proxy does not speak HTTP";
    if (words[1] == "407")
        return "the proxy wants another user or password (407)";
    return words[1].starts_with('2') ? "" : "the proxy refused with status " + printable(words[1]);
}

} // namespace

const Proxy* proxyFor(const Traffic& traffic, const Endpoint& endpoint)
{
    const auto covers = [&endpoint](const HostPattern& host) { return host.covers(endpoint); };
    return traffic.proxy && std::ranges::none_of(traffic.proxy->bypass, covers) ? &*traffic.proxy
                                                                                : nullptr;
}

Tunnel::Tunnel(Loop& loop, Fd socket, const Endpoint& target, const std::string& user,
               std::string_view password, Done done)
    : m_socket{std::move(socket)}, m_deadline{loop},
      m_unsent{"CONNECT " + target.text() + " HTTP/1.1\r\nHost: " + target.text() + "\r\n"},
      m_done{std::move(done)}
{
    if (!user.empty())
        m_unsent +=
            "Proxy-Authorization: Basic " + toBase64((user + ':').append(password)) + "\r\n";
    m_unsent += "\r\n";
    m_watch.emplace(loop, m_socket.get()).whenWritable([this] { send(); });
    m_deadline.start(answerTime, [this] { finish("the proxy did not answer in time"); });
}

void Tunnel::send()
{
    const ssize_t count = ::send(m_socket.get(), m_unsent.data(), m_unsent.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EAGAIN) {
        finish(hungUp);
        return;
    }
    m_unsent.erase(0, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    if (m_unsent.empty())
        m_watch->whenReadable([this] { receive(); });
    else
        m_watch->whenWritable([this] { send(); });
}

void Tunnel::receive()
{
    char letter = 0;
    ssize_t count = 0;
    while (m_answer.size() < maxAnswerBytes && (count = recv(m_socket.get(), &letter, 1, 0)) == 1) {
        m_answer += letter;
        if (m_answer.ends_with("\n\r\n") || m_answer.ends_with("\n\n")) {
            finish(failureIn(m_answer));
            return;
        }
    }
    if (m_answer.size() == maxAnswerBytes)
        finish("the proxy's answer is too long");
    else if (count < 0 && errno == EAGAIN)
        m_watch->whenReadable([this] { receive(); });
    else
        finish(hungUp);
}

void Tunnel::finish(const std::string& failure)
{
    m_deadline.cancel();
    m_watch.reset();
    std::exchange(m_done, {})(failure.empty() ? std::move(m_socket) : Fd{}, failure);
}

} // namespace cordon
