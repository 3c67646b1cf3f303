#include "engine/audit/EventJson.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/crypto/Sha256.h"
#include "engine/proof/Payload.h"

#include <algorithm>

namespace cordon {
namespace {

// Escaping makes text at most six times as long, so no event reaches 3 MiB.
constexpr std::size_t maxLabelBytes = 1 << 10;
constexpr std::size_t maxTextBytes = 64 << 10;
constexpr std::size_t maxParamsBytes = 256 << 10;
constexpr int maxParamsDepth = 32;

std::string clipped(std::string_view text, std::size_t maxBytes = maxLabelBytes)
{
    return text.size() <= maxBytes ? validUtf8(text) : validUtf8(cutWithCount(text, maxBytes));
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

/// Whether the text can stand in a payload as it is, which spares building its tree.
bool isPlainObject(std::string_view text)
{
    return text.size() <= maxParamsBytes && text.starts_with('{')
           && std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })
           && std::ranges::count(text, '{') + std::ranges::count(text, '[') <= maxParamsDepth
           && Json::accept(text);
}

// An event with bad parameters still happened, so it is recorded with what can be kept.
std::string paramsOf(const std::string& text)
{
    if (isPlainObject(text))
        return text;
    const Json params = text.empty() ? Json::object() : parsedParams(text);
    if (!params.is_null())
        return payloadOf(params);
    return payloadOf({{"unparsed", clipped(text, maxTextBytes)}, {"sha256", toHex(sha256(text))}});
}

/// Writes members one after another. A tree of values would cost more than storing the event.
class PayloadWriter {
public:
    PayloadWriter() { m_text.reserve(1024); }

    /// `before` is the JSON up to the value.
    void raw(std::string_view before, std::string_view value)
    {
        m_text.append(before).append(value);
    }
    void text(std::string_view before, std::string_view value) { raw(before, jsonString(value)); }
    void label(std::string_view before, std::string_view value, std::size_t most = maxLabelBytes)
    {
        text(before, clipped(value, most));
    }
    void textOrNull(std::string_view before, std::string_view value)
    {
        raw(before, value.empty() ? "null" : jsonString(value));
    }
    void flag(std::string_view before, bool value) { raw(before, value ? "true" : "false"); }

    [[nodiscard]] std::string finish() { return std::move(m_text) + '}'; }

private:
    std::string m_text;
};

} // namespace

Leaf leafFor(const Event& event, TimePoint time)
{
    return {.time = time,
            .sandboxId = clipped(event.subject.id),
            .sandboxName = clipped(event.subject.name),
            .project = clipped(event.subject.project),
            .source = std::string{nameOf(event.source)},
            .action = clipped(event.action),
            .result = std::string{nameOf(event.result)},
            .violation = std::string{nameOf(event.violation)}};
}

std::string payloadFor(const Event& event, const Leaf& leaf, std::string_view user)
{
    const Subject& subject = event.subject;
    PayloadWriter out;
    out.text(R"({"action":)", leaf.action);
    out.label(R"(,"agent_id":)", subject.agentId);
    out.textOrNull(R"(,"approval_by":)", clipped(event.approvalBy));
    out.text(R"(,"approval_status":)", nameOf(event.approvalStatus));
    out.textOrNull(R"(,"approval_timestamp":)",
                   event.approvalTime ? formatTime(*event.approvalTime) : "");
    out.raw(R"(,"input_params":)", paramsOf(event.inputParams));
    out.label(R"(,"resource":{"name":)", event.resourceName, maxTextBytes);
    out.label(R"(,"type":)", event.resourceType);
    out.label(R"(},"result":{"output":)", event.output, maxTextBytes);
    out.text(R"(,"status":)", leaf.result);
    out.label(R"(},"sandbox_info":{"isolation_level":)", subject.isolationLevel);
    out.text(R"(,"name":)", leaf.sandboxName);
    out.text(R"(,"project":)", leaf.project);
    out.label(R"(,"runtime":)", subject.runtime);
    out.text(R"(,"sandbox_id":)", leaf.sandboxId);
    out.flag(R"(},"security_checks":{"config_locked":)", subject.checks.configLocked);
    out.flag(R"(,"file_write_restricted":)", subject.checks.fileWriteRestricted);
    out.flag(R"(,"network_policy_applied":)", subject.checks.networkPolicyApplied);
    out.raw(R"(},"seq":)", std::to_string(leaf.seq));
    out.text(R"(,"source":)", leaf.source);
    out.text(R"(,"timestamp":)", formatTime(leaf.time));
    out.label(R"(,"trace_id":)", event.traceId);
    out.label(R"(,"user_id":)", user);
    out.textOrNull(R"(,"violation":)", leaf.violation);
    return out.finish();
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

} // namespace cordon
