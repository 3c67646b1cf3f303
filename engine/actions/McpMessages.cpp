#include "engine/actions/McpMessages.h"

#include "engine/base/Text.h"
#include "engine/policy/TrafficDecision.h"

#include <algorithm>

namespace cordon {
namespace {

using Kind = JsonScanner::Value::Kind;

constexpr std::size_t maxMessages = 100;
constexpr std::size_t maxToolBytes = 200;

bool isPlain(std::string_view text)
{
    return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

/// What restricts also holds in any letter case.
bool covers(const NamedRule& rule, const std::vector<std::string>& server, const std::string& tool)
{
    const std::size_t slash = rule.pattern.find('/');
    const std::string servers = rule.pattern.substr(0, slash);
    const std::string tools = slash == std::string::npos ? "*" : rule.pattern.substr(slash + 1);
    return std::ranges::any_of(server,
                               [&](const auto& name) { return matchesWildcards(servers, name); })
           && (rule.verdict == Verdict::Allow
                   ? matchesWildcards(tools, tool)
                   : matchesWildcards(asciiLower(tools), asciiLower(trimmed(tool))));
}

Action callOf(const std::string& server, const std::string& tool, const NamedRule* rule)
{
    Action action{{.action = "mcp.call",
                   .resourceType = "mcp_tool",
                   .resourceName = server + '/' + printable(tool),
                   .summary = "call the tool " + emphasised(tool) + " of the MCP server "
                              + emphasised(server),
                   .reason = "no rule allows that tool"},
                  {{"server", server}, {"tool", validUtf8(tool)}}};
    if (rule != nullptr) {
        const std::string text =
            std::string{nameOf(rule->verdict)} + ' ' + rule->pattern + " (" + rule->origin + ')';
        action.params["rule"] = text;
        action.question.reason = "the rule is " + text;
    }
    return action;
}

} // namespace

void McpMessages::onValue(const JsonScanner::Value& value)
{
    if (value.path.empty())
        m_isBatch = value.kind == Kind::Array;
    const std::size_t base = m_isBatch ? 1 : 0;
    if (value.path.size() > base) {
        readMember(m_messages.back(), value, value.path.subspan(base));
    } else if (value.path.size() == base) {
        m_tooMany = m_tooMany || m_messages.size() == maxMessages;
        if (m_tooMany)
            m_messages.pop_back();
        m_messages.emplace_back();
    }
}

void McpMessages::readMember(Message& message, const JsonScanner::Value& value,
                             std::span<const std::string> path)
{
    const std::string& key = path.front();
    // Go matches keys by Unicode's folding, in which "paramſ" is "params".
    message.unclear = message.unclear || !isPlain(key);
    if (key == "method" && value.kind == Kind::String) {
        const std::string method = asciiLower(value.text());
        if (trimmed(method.substr(0, method.find('\0'))) == "tools/call")
            m_hasCall = message.isCall = true;
    } else if (key == "params" && path.size() == 1) {
        ++message.params;
    } else if (key == "params" && path.size() == 2 && path.back() == "name") {
        ++message.names;
        message.tool = value.kind == Kind::String ? value.text() : "";
    } else if (key == "id" && path.size() == 1) {
        const Json number =
            value.kind == Kind::Bare ? Json::parse(value.raw, nullptr, false) : Json{};
        message.id = value.kind == Kind::String ? Json(value.text())
                                                : (number.is_number() ? number : Json{});
    } else if (path.size() == 1 && key != "jsonrpc" && key != "method") {
        m_looksForeign = true;
    }
}

Finding McpMessages::judge(const Traffic& traffic, const std::vector<std::string>& server) const
{
    Finding finding{.allowed = true};
    if (m_hasCall && (m_tooMany || m_json.isOdd()))
        finding.refusal =
            "Cordon refused an MCP request: it is not plain JSON, or has over 100 messages.";
    for (const Message& message : m_messages) {
        if (!message.isCall)
            continue;
        const std::string tool = message.tool.substr(0, maxToolBytes);
        const NamedRule* rule = decideAmong(
            traffic.tools, [&](const NamedRule& each) { return covers(each, server, tool); });
        const Verdict verdict = rule == nullptr ? Verdict::Ask : rule->verdict;
        Action action = callOf(server.front(), tool, rule);
        if (message.unclear || message.names != 1 || message.params != 1 || tool.empty()
            || printable(tool) != message.tool) {
            finding.refusal = "Cordon refused an MCP call that does not clearly name one tool.";
        } else if (verdict == Verdict::Deny) {
            finding.refusal = "Cordon refused the MCP tool " + action.question.resourceName + ": "
                              + action.question.reason
                              + ". If you need it, ask the user to change that rule.";
        }
        // Those that need the user come first in the sentence.
        finding.actions.insert(verdict == Verdict::Allow ? finding.actions.end()
                                                         : finding.actions.begin(),
                               std::move(action));
        finding.allowed = finding.allowed && verdict == Verdict::Allow;
    }
    finding.applyDenials(traffic);
    return finding;
}

Json McpMessages::errors(const std::string& why) const
{
    Json errors = Json::array();
    for (const Message& message : m_messages) {
        if (!message.id.is_null())
            errors.push_back(mcpError(message.id, why));
    }
    if (errors.empty())
        return mcpError(nullptr, why);
    return m_isBatch ? errors : errors.front();
}

Json mcpError(const Json& id, const std::string& why)
{
    // In the range that JSON-RPC leaves to servers, and none that MCP's libraries give a meaning.
    constexpr int code = -32090;
    return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", why}}}};
}

std::string mcpEvent(const Json& message)
{
    return "event: message\ndata: " + dumpJson(message) + "\n\n";
}

} // namespace cordon
