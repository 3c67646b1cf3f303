#include "engine/warden/NetworkGate.h"

#include "engine/base/Json.h"
#include "engine/warden/DaemonLink.h"
#include "engine/warden/Refusal.h"

namespace cordon {
namespace {

constexpr std::size_t maxHeaderBytes = 4096;
/// How long a refused client gets to show its protocol, and then to read the refusal.
constexpr Duration lingerTime{3000};

} // namespace

void NetworkGate::admit(std::string_view header, Channel channel)
{
    const Json target = header.size() <= maxHeaderBytes ? parseJson(header) : Json{};
    const std::int64_t port = target.at("port");
    if (port < 0 || port > 65535)
        throw Error{ErrorCode::Protocol, "a connection names no valid port"};
    const auto connection = m_connections.emplace(m_connections.end());
    connection->channel.emplace(std::move(channel));
    connection->host = target.at("host");
    connection->port = static_cast<std::uint16_t>(port);
    connection->process = target.at("process");
    ask(connection);
}

void NetworkGate::setOpen(bool open)
{
    if (std::exchange(m_open, open) == open)
        return;
    for (auto connection = m_connections.begin(); connection != m_connections.end(); ++connection) {
        if (connection->splice)
            connection->splice->hold(!open);
        ask(connection);
    }
}

void NetworkGate::daemonLeft()
{
    for (Connection& connection : m_connections)
        connection.asked = connection.splice || connection.linger;
}

void NetworkGate::ask(Place connection)
{
    if (!m_open || std::exchange(connection->asked, true))
        return;
    const Json target{
        {"host", connection->host}, {"port", connection->port}, {"process", connection->process}};
    m_daemon.peer().request(
        "connect", target, [this, connection](const Json& verdict, const Error* failure) {
            if (failure != nullptr) {
                refuse(connection, failure->what(), true);
            } else if (verdict.contains("refusal")) {
                refuse(connection, verdict["refusal"], verdict.at("blocked"));
            } else if (Fd socket = m_daemon.peer().stream().takeFd()) {
                connection->splice.emplace(m_loop, std::move(*connection->channel),
                                           std::move(socket),
                                           [this, connection] { m_connections.erase(connection); });
                connection->splice->hold(!m_open);
            } else {
                refuse(connection, "The sandbox has too many files and connections open.", false);
            }
        });
}

void NetworkGate::refuse(Place connection, const std::string& reason, bool blocked)
{
    const auto drop = [this, connection] { m_connections.erase(connection); };
    connection->linger.emplace(m_loop).start(lingerTime, drop);
    // The rest is read and dropped: closing on unread data would reset the connection, and the
    // client would never see the reason.
    const auto answer = [connection, reason, blocked](std::string_view opening) {
        connection->channel->write(refusalFor(opening, reason, blocked));
        connection->channel->finish();
    };
    connection->channel->start({.onData = answer, .onEnd = drop, .onClosed = drop});
}

} // namespace cordon
