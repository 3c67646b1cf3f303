#include "engine/export/Facts.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"

#include <algorithm>

namespace cordon {
namespace {

const Json nothing = Json::object();

bool startsWithAny(std::string_view action, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [action](auto start) { return action.starts_with(start); });
}

} // namespace

bool isSensitiveAction(std::string_view action)
{
    return startsWithAny(action, {"git.", "github.", "gitlab.", "package.", "kubernetes.",
                                  "mcp.call", "custom.", "ssh.login", "browser.open"});
}

Severity severityOf(const Leaf& leaf)
{
    const std::string& action = leaf.action;
    if (leaf.violation == "protocol")
        return Severity::Critical;
    if (leaf.violation == "config_tamper"
        || startsWithAny(action, {"sandbox.isolate", "alert.raise", "webhook.refuse"}))
        return Severity::High;
    if (!leaf.violation.empty()
        || startsWithAny(action, {"scan.", "config.outside_change", "undo.loss", "sandbox.fail",
                                  "approval.refuse", "audit.erase", "audit.restore"}))
        return Severity::Medium;
    if (leaf.result != "success" || isSensitiveAction(action)
        || startsWithAny(action, {"approval.", "policy.", "secret.", "env.", "audit.",
                                  "mount.grant", "port.publish", "model.warning", "model.budget"}))
        return Severity::Low;
    return Severity::Informational;
}

Facts::Facts(const Logged& event)
    : leaf{event.leaf}, json(event.erasedBy != 0 ? nothing : event.json()),
      params(json.contains("input_params") ? json["input_params"] : nothing),
      traceId{textAt(json, "trace_id")}, agent{textAt(json, "agent_id")},
      user{textAt(json, "user_id")}, resourceType{textAt(memberOf(json, "resource"), "type")},
      resource{textAt(memberOf(json, "resource"), "name")},
      output{textAt(memberOf(json, "result"), "output")}, approval{textAt(json, "approval_status")},
      approver{textAt(json, "approval_by")}
{
}

std::string Facts::text(const char* name) const
{
    return textAt(params, name);
}

std::optional<std::int64_t> Facts::count(const char* name) const
{
    // More is no real count, and would not survive a reader that has only doubles.
    constexpr std::int64_t most = std::int64_t{1} << 53;
    const Json& value = memberOf(params, name);
    const std::int64_t number = value.is_number_integer() ? value.get<std::int64_t>() : -1;
    return number >= 0 && number <= most ? std::optional{number} : std::nullopt;
}

std::vector<std::string> Facts::words(const char* name) const
{
    const Json& value = memberOf(params, name);
    if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string))
        return {};
    return value.get<std::vector<std::string>>();
}

bool Facts::isTrue(const char* name) const
{
    return memberOf(params, name) == true;
}

std::optional<Endpoint> Facts::endpoint() const
try {
    if (resourceType != "host" && resourceType != "url")
        return std::nullopt;
    return parseEndpoint(std::string_view{resource}.substr(0, resource.find('/')));
} catch (const Error&) {
    return std::nullopt;
}

std::string Facts::urlPath() const
{
    return resource.substr(std::min(resource.find('/'), resource.size()));
}

std::string Facts::url() const
{
    if (resourceType != "url")
        return {};
    if (!params.contains("encrypted"))
        return resource;
    return (isTrue("encrypted") ? "https://" : "http://") + resource;
}

} // namespace cordon
