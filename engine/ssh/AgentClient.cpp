#include "engine/ssh/AgentClient.h"

#include "engine/base/Sockets.h"

namespace cordon {
namespace {

constexpr std::size_t maxReplyBytes = 256 << 10;
/// An agent may wait for a touch or a confirmation.
constexpr std::chrono::minutes replyTimeout{2};

Fd connectToAgent(const Path& socket)
{
    Fd agent = socket.empty() ? Fd{} : connectUnix(socket);
    if (!agent)
        throw Error{ErrorCode::Unavailable, "no SSH agent answers on the host"};
    return agent;
}

} // namespace

AgentClient::AgentClient(Loop& loop, const Path& socket, std::string_view binding,
                         const AgentPacket& request, Done done)
    : m_agent{loop, connectToAgent(socket)}, m_deadline{loop}, m_done{std::move(done)},
      m_request{agentMessage(request.type, request.body)}
{
    m_agent.start({.onData = [this](std::string_view bytes) { receive(bytes); },
                   .onEnd = [this] { finish(); }});
    m_agent.write(agentMessage(AgentMessage::Extension, binding));
    m_deadline.start(replyTimeout, [this] { finish(); });
}

void AgentClient::receive(std::string_view bytes)
{
    m_input += bytes;
    std::optional<AgentPacket> reply;
    try {
        reply = takeAgentPacket(m_input, maxReplyBytes);
    } catch (const Error&) {
        finish();
        return;
    }
    if (reply && m_request.empty())
        finish(*reply);
    else if (reply)
        m_agent.write(std::exchange(m_request, {}));
}

void AgentClient::finish(const AgentPacket& reply)
{
    if (const Done done = std::exchange(m_done, {}))
        done(reply);
}

bool agentListens(const Path& socket)
{
    return !socket.empty() && connectUnix(socket);
}

} // namespace cordon
