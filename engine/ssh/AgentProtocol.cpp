#include "engine/ssh/AgentProtocol.h"

#include "engine/base/Error.h"
#include "engine/ssh/SshWire.h"

namespace cordon {
namespace {

constexpr std::uint8_t userAuthenticationRequest = 50;
constexpr std::size_t maxUserBytes = 256;
/// An exchange's hash, from SHA-1's size to SHA-512's.
constexpr std::size_t minSessionIdBytes = 20;
constexpr std::size_t maxSessionIdBytes = 64;

void require(bool holds, const char* otherwise)
{
    if (!holds)
        throw Error{ErrorCode::Protocol, otherwise};
}

} // namespace

std::string agentMessage(AgentMessage type, std::string_view body)
{
    return sshString(std::string(1, static_cast<char>(type)).append(body));
}

std::optional<AgentPacket> takeAgentPacket(std::string& bytes, std::size_t maxBytes)
{
    if (bytes.size() < sizeof(std::uint32_t))
        return std::nullopt;
    SshReader reader{bytes};
    const std::size_t size = reader.number();
    require(size > 0 && size <= maxBytes, "an SSH agent's message is empty or too long");
    if (reader.rest().size() < size)
        return std::nullopt;
    const auto type = static_cast<AgentMessage>(reader.byte());
    AgentPacket packet{type, std::string{reader.rest().substr(0, size - 1)}};
    bytes.erase(0, sizeof(std::uint32_t) + size);
    return packet;
}

SessionBinding SessionBinding::parse(std::string_view body)
{
    SshReader fields{body};
    require(fields.string() == extension, "only the extension that binds a session is served");
    SessionBinding binding{std::string{fields.string()}};
    binding.hostKey = HostKey::parse(binding.hostKeyBlob);
    binding.sessionId = fields.string();
    const std::string_view signature = fields.string();
    require(fields.byte() == 0, "the agent may not be forwarded");
    fields.requireEnd();
    require(binding.sessionId.size() >= minSessionIdBytes
                && binding.sessionId.size() <= maxSessionIdBytes
                && isSshSignature(binding.hostKey.key, binding.sessionId, signature),
            "the host's key did not sign this session");
    return binding;
}

Login Login::parse(std::string_view body, const SessionBinding& session)
{
    constexpr const char* notALogin = "only a login to the bound session is signed";
    SshReader request{body};
    const std::string_view key = request.string();
    const std::string_view data = request.string();
    request.number(); // Flags, which choose RSA's digest.
    request.requireEnd();

    require(data.starts_with(sshString(session.sessionId)), notALogin);
    SshReader fields{data};
    fields.string();
    require(fields.byte() == userAuthenticationRequest, notALogin);
    const std::string_view user = fields.string();
    require(user.size() <= maxUserBytes && fields.string() == "ssh-connection", notALogin);
    const std::string_view method = fields.string();
    require(fields.byte() == 1, notALogin);
    fields.string(); // The algorithm.
    require(fields.string() == key, notALogin);
    require(method == "publickey"
                || (method == "publickey-hostbound-v00@openssh.com"
                    && fields.string() == session.hostKeyBlob),
            notALogin);
    fields.requireEnd();
    return {std::string{user}, std::string{key}};
}

std::string withoutComments(std::string_view body)
{
    SshReader fields{body};
    std::uint32_t count = fields.number();
    std::string keys = sshNumber(count);
    for (; count > 0; --count) {
        keys += sshString(fields.string()) + sshString("held on the host");
        fields.string();
    }
    return keys;
}

} // namespace cordon
