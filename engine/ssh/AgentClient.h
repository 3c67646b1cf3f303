#pragma once

#include "engine/base/Files.h"
#include "engine/io/Stream.h"
#include "engine/ssh/AgentProtocol.h"

namespace cordon {

/// One request to the user's SSH agent, on a connection of its own. The agent is told of the
/// session first, so that a key's own limits on destinations hold too.
class AgentClient {
public:
    /// Runs once, from the loop, and may destroy the client. An agent that is gone, silent or
    /// garbled gives a Failure.
    using Done = std::function<void(const AgentPacket&)>;

    /// `binding` is the body of the Extension that binds the session. Throws Unavailable if no
    /// agent listens.
    AgentClient(Loop& loop, const Path& socket, std::string_view binding,
                const AgentPacket& request, Done done);

private:
    void receive(std::string_view bytes);
    void finish(const AgentPacket& reply = {AgentMessage::Failure, {}});

    Stream m_agent;
    Timer m_deadline;
    Done m_done;
    std::string m_input;
    /// Sent once the binding is answered, whatever the answer: many agents do not know it.
    std::string m_request;
};

/// Whether something listens there.
[[nodiscard]] bool agentListens(const Path& socket);

} // namespace cordon
