#pragma once

#include "engine/actions/Finding.h"
#include "engine/actions/JsonScanner.h"

namespace cordon {

/// Looks for MCP's `tools/call` in JSON-RPC as it streams by: one message, a batch or several.
class McpMessages {
public:
    McpMessages() = default;
    McpMessages(const McpMessages&) = delete;
    McpMessages& operator=(const McpMessages&) = delete;
    ~McpMessages() = default;

    void feed(std::string_view bytes) { m_json.feed(bytes); }

    [[nodiscard]] const JsonScanner& json() const { return m_json; }
    [[nodiscard]] bool hasCall() const { return m_hasCall; }
    /// It has a member that JSON-RPC does not, so it is probably something else.
    [[nodiscard]] bool looksForeign() const { return m_looksForeign; }

    /// The calls, under the policy's rules. A rule may give the server any of these names.
    [[nodiscard]] Finding judge(const Traffic& traffic,
                                const std::vector<std::string>& server) const;
    /// An error for each request, in an array if they came as a batch.
    [[nodiscard]] Json errors(const std::string& why) const;

private:
    struct Message {
        Json id;
        bool isCall = false;
        std::string tool;
        std::size_t names = 0;
        std::size_t params = 0;
        bool unclear = false;
    };

    void onValue(const JsonScanner::Value& value);
    void readMember(Message& message, const JsonScanner::Value& value,
                    std::span<const std::string> path);

    JsonScanner m_json{[this](const JsonScanner::Value& value) { onValue(value); }};
    std::vector<Message> m_messages;
    bool m_isBatch = false;
    bool m_hasCall = false;
    bool m_looksForeign = false;
    bool m_tooMany = false;
};

[[nodiscard]] Json mcpError(const Json& id, const std::string& why);
/// One message of a stream of server-sent events.
[[nodiscard]] std::string mcpEvent(const Json& message);

} // namespace cordon
