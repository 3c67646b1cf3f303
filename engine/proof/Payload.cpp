#include "engine/proof/Payload.h"

#include "engine/base/Json.h"

#include <algorithm>

namespace cordon {

std::string payloadOf(const Json& event)
{
    return event.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string jsonString(std::string_view text)
{
    const auto standsForItself = [](char letter) {
        return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    if (!std::ranges::all_of(text, standsForItself))
        return payloadOf(Json(text));
    std::string quoted(text.size() + 2, '"');
    text.copy(&quoted[1], text.size());
    return quoted;
}

std::string standInFor(const Leaf& leaf, std::int64_t erasedBy)
{
    std::string text = R"({"action":)" + jsonString(leaf.action);
    text += R"(,"agent_id":"","approval_by":null,"approval_status":null)"
            R"(,"approval_timestamp":null,"input_params":{},"resource":{"name":"","type":""})";
    text += R"(,"result":{"output":"","status":)" + jsonString(leaf.result);
    text += R"(},"sandbox_info":{"isolation_level":"","name":)" + jsonString(leaf.sandboxName);
    text += R"(,"project":)" + jsonString(leaf.project);
    text += R"(,"runtime":"","sandbox_id":)" + jsonString(leaf.sandboxId);
    text += R"(},"security_checks":{"config_locked":null,"file_write_restricted":null)"
            R"(,"network_policy_applied":null})";
    text += R"(,"seq":)" + std::to_string(leaf.seq);
    text += R"(,"source":)" + jsonString(leaf.source);
    text += R"(,"timestamp":)" + jsonString(formatTime(leaf.time));
    text += R"(,"trace_id":"","user_id":"","violation":)";
    text += leaf.violation.empty() ? "null" : jsonString(leaf.violation);
    return text + R"(,"erased_by":)" + std::to_string(erasedBy) + '}';
}

} // namespace cordon
