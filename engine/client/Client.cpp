#include "engine/client/Client.h"

#include "engine/base/Json.h"
#include "engine/rpc/Peer.h"

#include <sys/socket.h>

#include <array>

namespace cordon {
namespace {

[[noreturn]] void throwEngineLost()
{
    throw Error{ErrorCode::Unavailable, "the engine went away before it answered"};
}

} // namespace

Json Client::call(const std::string& method, const Json& params)
{
    const Json request{
        {"jsonrpc", "2.0"}, {"id", ++m_lastId}, {"method", method}, {"params", params}};
    const std::string line = dumpJson(request) + '\n';
    if (line.size() > Peer::maxMessageBytes)
        throw Error{ErrorCode::InvalidInput, "the request is larger than 4 MiB"};
    for (std::string_view rest = line; !rest.empty();) {
        const auto count =
            TEMP_FAILURE_RETRY(send(m_socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
        if (count < 0)
            throwEngineLost();
        rest.remove_prefix(static_cast<std::size_t>(count));
    }
    for (;;) {
        Json message = nextMessage();
        if (message.contains("error"))
            throw errorFromJson(message["error"]);
        if (message.contains("result"))
            return std::move(message["result"]);
    }
}

Json Client::call(const std::string& method)
{
    return call(method, Json::object());
}

void Client::awaitNotification()
{
    nextMessage();
}

std::pair<Fd, std::string> Client::release()
{
    return {std::move(m_socket), std::move(m_input)};
}

Json Client::nextMessage()
{
    std::size_t end = m_input.find('\n');
    while (end == std::string::npos) {
        std::array<char, 65536> buffer{};
        const auto count = TEMP_FAILURE_RETRY(read(m_socket.get(), buffer.data(), buffer.size()));
        if (count <= 0)
            throwEngineLost();
        const std::size_t searched = m_input.size();
        m_input.append(buffer.data(), static_cast<std::size_t>(count));
        end = m_input.find('\n', searched);
    }
    Json message = parseJson(std::string_view{m_input}.substr(0, end));
    m_input.erase(0, end + 1);
    if (m_notified && message.contains("method"))
        m_notified(message["method"], message["params"]);
    return message;
}

} // namespace cordon
