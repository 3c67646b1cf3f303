// Log records and spans in OTLP's JSON encoding.

#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/forward/Encoder.h"
#include "engine/forward/Runs.h"
#include "engine/forward/WebCaller.h"

namespace cordon::forward {
namespace {

constexpr int internalSpan = 1;
constexpr int clientSpan = 3;
constexpr int errorStatus = 2;
constexpr std::int64_t maxCount = 1'000'000'000'000;

std::string nanoseconds(TimePoint time)
{
    return std::to_string(std::max<std::int64_t>(time.time_since_epoch().count(), 0) * 1'000'000);
}

std::optional<std::int64_t> countIn(const Json& object, const std::string& name)
{
    const Json& value = memberOf(object, name);
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > maxCount)
        return std::nullopt;
    return value.get<std::int64_t>();
}

/// Leaves out what is empty.
struct Attributes {
    void text(const char* key, const std::string& value)
    {
        if (!value.empty())
            add(key, "stringValue", value);
    }

    void number(const char* key, std::optional<std::int64_t> value)
    {
        if (value)
            add(key, "intValue", std::to_string(*value));
    }

    void add(const char* key, const char* type, const std::string& value)
    {
        Json& attribute = list.emplace_back();
        attribute["key"] = key;
        attribute["value"][type] = value;
    }

    Json list = Json::array();
};

Attributes attributesOf(const Leaf& leaf)
{
    Attributes attributes;
    attributes.number("cordon.seq", leaf.seq);
    attributes.text("cordon.action", leaf.action);
    attributes.text("cordon.source", leaf.source);
    attributes.text("cordon.result", leaf.result);
    attributes.text("cordon.violation", leaf.violation);
    attributes.text("cordon.sandbox.id", leaf.sandboxId);
    attributes.text("cordon.sandbox.name", leaf.sandboxName);
    attributes.text("cordon.project", leaf.project);
    return attributes;
}

Json logRecord(const std::string& name, TimePoint time, Severity severity, const std::string& body)
{
    constexpr std::array levels{std::pair{9, "INFO"}, std::pair{10, "INFO2"},
                                std::pair{13, "WARN"}};
    const auto [number, word] = levels.at(static_cast<std::size_t>(severity));
    return {{"timeUnixNano", nanoseconds(time)}, {"observedTimeUnixNano", nanoseconds(time)},
            {"severityNumber", number},          {"severityText", word},
            {"eventName", "cordon." + name},     {"body", {{"stringValue", body}}}};
}

class LogEncoder final : public Encoder {
public:
    std::string event(Snapshot& log, const Logged& event) override
    {
        Json record = logRecord("event", event.leaf.time, severityOf(event.leaf), event.payload);
        record["attributes"] = attributesOf(event.leaf).list;
        if (const auto place = m_runs.place(log, event.leaf)) {
            record["traceId"] = place->traceId;
            record["spanId"] = place->spanId;
        }
        return dumpJson(record);
    }

    std::string checkpoint(const std::string& json, TimePoint time) override
    {
        return dumpJson(logRecord("checkpoint", time, Severity::Routine, json));
    }

private:
    Runs m_runs;
};

/// A gateway's provider is unknown, so its host stands for it.
std::string providerAt(const std::string& host)
{
    constexpr std::array providers{std::pair{".anthropic.com", "anthropic"},
                                   std::pair{".openai.com", "openai"},
                                   std::pair{".chatgpt.com", "openai"},
                                   std::pair{".openai.azure.com", "azure.ai.openai"},
                                   std::pair{".generativelanguage.googleapis.com", "gcp.gemini"},
                                   std::pair{"aiplatform.googleapis.com", "gcp.vertex_ai"}};
    for (const auto& [ending, provider] : providers) {
        if (('.' + host).ends_with(ending))
            return provider;
    }
    return host;
}

void describeServer(const std::string& hostAndPort, Attributes& attributes)
try {
    const Endpoint server = parseEndpoint(hostAndPort);
    attributes.text("gen_ai.provider.name", providerAt(server.host));
    attributes.text("server.address", server.host);
    attributes.number("server.port", server.port);
} catch (const Error&) {
    attributes.text("gen_ai.provider.name", "unknown"); // The name was erased or redacted.
}

// Each of these returns the span's name.

std::string describeModelCall(const Json& event, Attributes& attributes)
{
    const Json& params = event["input_params"];
    const std::string model = textAt(params, "model");
    const std::string stated = textAt(params, "operation");
    const std::string operation = stated.empty() ? "chat" : stated;
    const auto read = countIn(params, "cache_read_tokens");
    const auto written = countIn(params, "cache_write_tokens");
    attributes.text("gen_ai.operation.name", operation);
    attributes.text("gen_ai.response.model", model);
    // The conventions count cached tokens within the input, and the log does not.
    if (const auto input = countIn(params, "input_tokens"))
        attributes.number("gen_ai.usage.input_tokens",
                          *input + read.value_or(0) + written.value_or(0));
    attributes.number("gen_ai.usage.cache_read.input_tokens", read);
    attributes.number("gen_ai.usage.cache_creation.input_tokens", written);
    attributes.number("gen_ai.usage.output_tokens", countIn(params, "output_tokens"));
    describeServer(textAt(event["resource"], "name"), attributes);
    return trimmed(operation + ' ' + model);
}

std::string describeRun(const Logged& event, Attributes& attributes)
{
    const std::string agent = textAt(event.json(), "agent_id");
    attributes.text("gen_ai.agent.name", agent);
    attributes.text("cordon.isolation_level",
                    textAt(event.json()["sandbox_info"], "isolation_level"));
    return trimmed("run " + agent);
}

std::string describeAction(const Logged& event, Attributes& attributes)
{
    attributes.text("cordon.resource", textAt(event.json()["resource"], "name"));
    attributes.text("cordon.approval_status", textAt(event.json(), "approval_status"));
    return event.leaf.action;
}

/// An event is recorded when its action is over.
TimePoint startOf(const Logged& event)
{
    const Json& params = event.json()["input_params"];
    const auto latency = countIn(params, "latency_ms");
    return event.leaf.time - Duration{countIn(params, "duration_ms").value_or(latency.value_or(0))};
}

class SpanEncoder final : public Encoder {
public:
    std::string event(Snapshot& log, const Logged& event) override
    {
        const Leaf& leaf = event.leaf;
        const auto place = m_runs.place(log, leaf);
        if (!place)
            return {};
        const bool isRun = place->parentId.empty();
        const bool isCall = leaf.action == modelCallAction;
        Attributes attributes = attributesOf(leaf);
        Json span{{"traceId", place->traceId},
                  {"spanId", place->spanId},
                  {"kind", isCall ? clientSpan : internalSpan},
                  {"startTimeUnixNano",
                   nanoseconds(isRun ? std::min(place->runStart, leaf.time) : startOf(event))},
                  {"endTimeUnixNano", nanoseconds(leaf.time)}};
        if (isRun) {
            span["name"] = describeRun(event, attributes);
        } else {
            span["name"] = isCall ? describeModelCall(event.json(), attributes)
                                  : describeAction(event, attributes);
            span["parentSpanId"] = place->parentId;
        }
        if (leaf.result != "success") {
            span["status"]["code"] = errorStatus;
            attributes.text("error.type", leaf.violation.empty() ? leaf.result : leaf.violation);
        }
        span["attributes"] = std::move(attributes.list);
        return dumpJson(span);
    }

    std::string checkpoint(const std::string& /*json*/, TimePoint /*time*/) override { return {}; }

private:
    Runs m_runs;
};

} // namespace

std::unique_ptr<Encoder> makeOtlpEncoder(const Collector& collector)
{
    if (collector.kind == Collector::Kind::OtlpTraces)
        return std::make_unique<SpanEncoder>();
    return std::make_unique<LogEncoder>();
}

} // namespace cordon::forward
