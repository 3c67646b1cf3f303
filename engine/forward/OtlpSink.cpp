// OTLP over HTTP.

#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/base/Version.h"
#include "engine/forward/Encoder.h"
#include "engine/forward/WebCaller.h"
#include "engine/proof/Payload.h"

#include <charconv>

namespace cordon::forward {
namespace {

/// The protocol's names for a signal's parts.
struct Signal {
    const char* path;
    const char* resources;
    const char* scopes;
    const char* items;
    const char* rejected;
};

constexpr Signal logs{"/v1/logs", "resourceLogs", "scopeLogs", "logRecords", "rejectedLogRecords"};
constexpr Signal traces{"/v1/traces", "resourceSpans", "scopeSpans", "spans", "rejectedSpans"};

std::string requestOf(const Signal& signal, const std::vector<std::string>& items)
{
    Json attributes = Json::array();
    for (const auto& [key, value] : std::map<std::string, std::string>{
             {"service.name", "cordon"}, {"service.version", version()}, {"host.name", hostName()}})
        attributes.push_back({{"key", key}, {"value", {{"stringValue", value}}}});
    return '{' + jsonString(signal.resources) + R"(:[{"resource":{"attributes":)"
           + dumpJson(attributes) + "}," + jsonString(signal.scopes)
           + R"(:[{"scope":{"name":"cordon"},)" + jsonString(signal.items) + ":[" + join(items, ",")
           + "]}]}]}";
}

/// A 64-bit number may come as text.
std::int64_t numberIn(const Json& value)
{
    const std::string text = value.is_string() ? value.get<std::string>() : dumpJson(value);
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

class OtlpSink final : public Sink {
public:
    explicit OtlpSink(Setting setting)
        : m_setting{std::move(setting)}, m_caller{m_setting, "", {}},
          m_signal{m_setting.collector.kind == Collector::Kind::OtlpLogs ? logs : traces}
    {
    }

    void send(const std::vector<std::string>& messages) override
    {
        m_caller.post(m_signal.path, requestOf(m_signal, messages),
                      [this](const WebCaller::Reply& reply) { onReply(reply); });
    }

private:
    void onReply(const WebCaller::Reply& reply) const
    {
        using enum Answer::Kind;
        if (!reply.failure.empty()) {
            m_setting.handlers.onAnswer(
                {reply.status == 400 || reply.status == 413 ? Refused : Failed,
                 reply.failure + m_caller.quoted(memberOf(reply.body, "message")),
                 reply.retryAfter});
            return;
        }
        const Json& partial = memberOf(reply.body, "partialSuccess");
        m_setting.handlers.onAnswer({.why = m_caller.quoted(memberOf(partial, "errorMessage")),
                                     .rejected = numberIn(memberOf(partial, m_signal.rejected))});
        m_setting.handlers.onConfirmed();
    }

    Setting m_setting;
    WebCaller m_caller;
    Signal m_signal;
};

} // namespace

std::unique_ptr<Sink> makeOtlpSink(Sink::Setting setting)
{
    return std::make_unique<OtlpSink>(std::move(setting));
}

} // namespace cordon::forward
