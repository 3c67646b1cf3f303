#include "engine/audit/EventJson.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

namespace cordon {
namespace {

// Escaping makes text at most six times as long, so no event reaches 3 MiB.
constexpr std::size_t maxLabelBytes = 1 << 10;
constexpr std::size_t maxTextBytes = 64 << 10;
constexpr std::size_t maxParamsBytes = 256 << 10;
constexpr int maxParamsDepth = 32;

std::string clipped(std::string_view text, std::size_t maxBytes = maxLabelBytes)
{
    if (text.size() <= maxBytes)
        return validUtf8(text);
    return validUtf8(text.substr(0, maxBytes)) + "[+" + std::to_string(text.size() - maxBytes)
           + " bytes]";
}

Json textOrNull(std::string_view text)
{
    return text.empty() ? Json{} : Json(clipped(text));
}

bool fitsDepth(const Json& value, int depth)
{
    if (!value.is_structured())
        return true;
    return depth > 0 && std::ranges::all_of(value, [depth](const Json& member) {
               return fitsDepth(member, depth - 1);
           });
}

/// Null unless the text is an object within the limits.
Json parsedParams(const std::string& text)
{
    try {
        Json params = text.size() <= maxParamsBytes ? parseJson(text) : Json{};
        return params.is_object() && fitsDepth(params, maxParamsDepth) ? std::move(params) : Json{};
    } catch (const Error&) {
        return {};
    }
}

// An event with bad parameters still happened, so it is recorded with what can be kept.
Json paramsOf(const std::string& text)
{
    Json params = text.empty() ? Json::object() : parsedParams(text);
    if (params.is_null())
        return {{"unparsed", clipped(text, maxTextBytes)}, {"sha256", toHex(sha256(text))}};
    return params;
}

void addSubject(Json& object, const Subject& subject)
{
    object["agent_id"] = clipped(subject.agentId);
    Json& sandbox = object["sandbox_info"];
    sandbox["sandbox_id"] = clipped(subject.id);
    sandbox["name"] = clipped(subject.name);
    sandbox["project"] = clipped(subject.project);
    sandbox["runtime"] = clipped(subject.runtime);
    sandbox["isolation_level"] = clipped(subject.isolationLevel);
    Json& checks = object["security_checks"];
    checks["network_policy_applied"] = subject.checks.networkPolicyApplied;
    checks["file_write_restricted"] = subject.checks.fileWriteRestricted;
    checks["config_locked"] = subject.checks.configLocked;
}

} // namespace

std::shared_ptr<const Json> toJson(const Event& event, const Stamp& stamp)
{
    Json object;
    object["seq"] = stamp.seq;
    object["timestamp"] = formatTime(stamp.time);
    object["trace_id"] = event.traceId.empty() ? newTraceId() : clipped(event.traceId);
    object["source"] = nameOf(event.source);
    object["user_id"] = clipped(stamp.user);
    object["action"] = clipped(event.action);
    object["resource"]["type"] = clipped(event.resourceType);
    object["resource"]["name"] = clipped(event.resourceName, maxTextBytes);
    object["input_params"] = paramsOf(event.inputParams);
    object["violation"] = textOrNull(nameOf(event.violation));
    object["approval_status"] = nameOf(event.approvalStatus);
    object["approval_by"] = textOrNull(event.approvalBy);
    object["approval_timestamp"] =
        textOrNull(event.approvalTime ? formatTime(*event.approvalTime) : "");
    object["result"]["status"] = nameOf(event.result);
    object["result"]["output"] = clipped(event.output, maxTextBytes);
    addSubject(object, event.subject);
    return std::make_shared<const Json>(std::move(object));
}

std::string payloadOf(const Json& event)
{
    return event.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string jsonString(std::string_view text)
{
    return payloadOf(Json(text));
}

Subject subjectOf(const Json& event)
{
    const Json& sandbox = event.at("sandbox_info");
    const Json& checks = event.at("security_checks");
    return {.id = sandbox.at("sandbox_id"),
            .name = sandbox.at("name"),
            .project = sandbox.at("project"),
            .runtime = sandbox.at("runtime"),
            .isolationLevel = sandbox.at("isolation_level"),
            .agentId = event.at("agent_id"),
            .checks = {checks.at("network_policy_applied"), checks.at("file_write_restricted"),
                       checks.at("config_locked")}};
}

Leaf leafOf(const Json& event)
{
    const auto text = [](const Json& value) { return value.get<std::string>(); };
    const Json& sandbox = event.at("sandbox_info");
    const Json& violation = event.at("violation");
    return {.seq = event.at("seq").get<std::int64_t>(),
            .time = parseTime(text(event.at("timestamp"))),
            .sandboxId = text(sandbox.at("sandbox_id")),
            .sandboxName = text(sandbox.at("name")),
            .project = text(sandbox.at("project")),
            .source = text(event.at("source")),
            .action = text(event.at("action")),
            .result = text(event.at("result").at("status")),
            .violation = violation.is_null() ? "" : text(violation)};
}

} // namespace cordon
