#pragma once

// What Cordon lets through of the SSH agent's protocol. Each parse() throws Protocol, saying why.

#include "engine/ssh/HostKey.h"

namespace cordon {

enum class AgentMessage : std::uint8_t {
    Failure = 5,
    Success = 6,
    ListKeys = 11,
    Keys = 12,
    Sign = 13,
    Signature = 14,
    Extension = 27,
};

/// With its length before it.
[[nodiscard]] std::string agentMessage(AgentMessage type, std::string_view body = {});

struct AgentPacket {
    AgentMessage type;
    std::string body;
};

/// Takes a whole message off the front. Throws Protocol on a length of none or past `maxBytes`, as
/// soon as that is read.
[[nodiscard]] std::optional<AgentPacket> takeAgentPacket(std::string& bytes, std::size_t maxBytes);

/// A server's proof that it is the other end of one SSH connection.
struct SessionBinding {
    static constexpr std::string_view extension = "session-bind@openssh.com";

    /// As the server showed it.
    std::string hostKeyBlob;
    HostKey hostKey;
    std::string sessionId;

    /// From the body of an Extension. Refuses a wrong signature, and a binding for forwarding.
    [[nodiscard]] static SessionBinding parse(std::string_view body);
};

/// A request to sign that can only log a user in to the bound session.
struct Login {
    std::string user;
    std::string key;

    /// From the body of a Sign.
    [[nodiscard]] static Login parse(std::string_view body, const SessionBinding& session);
};

/// The body of Keys without the keys' comments, which hold addresses and paths.
[[nodiscard]] std::string withoutComments(std::string_view body);

} // namespace cordon
