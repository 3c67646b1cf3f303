// Splunk's HTTP Event Collector.

#include "engine/base/JsonMembers.h"
#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/forward/Encoder.h"
#include "engine/forward/WebCaller.h"
#include "engine/proof/Payload.h"

#include <set>

namespace cordon::forward {
namespace {

class SplunkEncoder final : public Encoder {
public:
    explicit SplunkEncoder(const Collector& collector)
        : m_format{collector.format},
          m_origin{R"(,"source":"cordon","host":)" + jsonString(hostName())
                   + (collector.index.empty() ? "" : R"(,"index":)" + jsonString(collector.index))}
    {
    }

    std::string event(Snapshot& /*log*/, const Logged& event) override
    {
        return wrapped(lineOf(event, m_format), event.leaf.time,
                       m_format == Collector::Format::Ocsf ? "ocsf" : "event");
    }

    std::string checkpoint(const std::string& json, TimePoint time) override
    {
        return wrapped(json, time, "checkpoint");
    }

private:
    [[nodiscard]] std::string wrapped(const std::string& json, TimePoint time,
                                      const std::string& type) const
    {
        const auto ms = time.time_since_epoch().count();
        return R"({"time":)" + std::to_string(ms / 1000) + '.'
               + std::to_string(1000 + ms % 1000).substr(1) + m_origin + R"(,"sourcetype":"cordon:)"
               + type + R"(","event":)" + json + "}\n";
    }

    Collector::Format m_format;
    std::string m_origin;
};

std::string newChannel()
{
    return join({randomHex(4), randomHex(2), randomHex(2), randomHex(2), randomHex(6)}, "-");
}

/// The other codes of a 400, such as a wrong index, are no fault of the events.
bool blamesTheEvents(const WebCaller::Reply& reply)
{
    static const std::set<Json> codes{6, 12, 13, 15};
    return reply.status == 413
           || (reply.status == 400 && codes.contains(memberOf(reply.body, "code")));
}

/// A token with indexer acknowledgement answers each batch with a number, to be asked about until
/// the batch is indexed.
class SplunkSink final : public Sink {
public:
    explicit SplunkSink(Setting setting)
        : m_setting{std::move(setting)},
          m_caller{m_setting, "Splunk ", {{"X-Splunk-Request-Channel", newChannel()}}},
          m_timer{m_setting.loop}
    {
    }

    void send(const std::vector<std::string>& messages) override
    {
        m_caller.post("/services/collector/event", join(messages, ""),
                      [this](const WebCaller::Reply& reply) { onReply(reply); });
    }

private:
    struct Receipt {
        std::uint64_t id = 0;
        bool indexed = false;
        Stopwatch age;
    };

    void onReply(const WebCaller::Reply& reply)
    {
        using enum Answer::Kind;
        const std::string words = m_caller.quoted(memberOf(reply.body, "text"));
        if (!reply.failure.empty()) {
            m_setting.handlers.onAnswer({blamesTheEvents(reply) ? Refused : Failed,
                                         reply.failure + words, reply.retryAfter});
        } else if (memberOf(reply.body, "code") != 0 && !reply.body.contains("ackId")) {
            m_setting.handlers.onAnswer({Failed, "the server did not report success" + words});
        } else {
            noteTaken(memberOf(reply.body, "ackId"));
        }
    }

    void noteTaken(const Json& id)
    {
        const bool numbered = id.is_number_unsigned();
        // A server that has restarted counts from 0 again, and would vouch for the wrong batch.
        if (!m_receipts.empty() && (!numbered || id <= m_receipts.back().id)) {
            m_setting.handlers.onLost("the server forgot what it had to acknowledge");
            return;
        }
        m_setting.handlers.onAnswer({});
        if (!numbered) {
            m_setting.handlers.onConfirmed();
            return;
        }
        m_receipts.push_back({id.get<std::uint64_t>()});
        if (m_receipts.size() == 1)
            askLater();
    }

    void askLater()
    {
        const Duration waited{m_receipts.front().age.elapsedMs()};
        m_timer.start(std::clamp(waited, Duration{250}, Duration{10'000}), [this] {
            Json ids = Json::array();
            for (const Receipt& receipt : m_receipts) {
                if (!receipt.indexed)
                    ids.push_back(receipt.id);
            }
            m_caller.post("/services/collector/ack", dumpJson({{"acks", ids}}),
                          [this](const WebCaller::Reply& reply) { onAcknowledgements(reply); });
        });
    }

    /// The server says true only once.
    void onAcknowledgements(const WebCaller::Reply& reply)
    {
        const Json& answers = memberOf(reply.body, "acks");
        for (Receipt& receipt : m_receipts) {
            if (memberOf(answers, std::to_string(receipt.id)) == true)
                receipt.indexed = true;
        }
        for (; !m_receipts.empty() && m_receipts.front().indexed; m_receipts.pop_front())
            m_setting.handlers.onConfirmed();
        if (m_receipts.empty())
            return;
        if (m_receipts.front().age.elapsedMs() > m_setting.collector.resend.count())
            m_setting.handlers.onLost("the indexer did not acknowledge events in time");
        else
            askLater();
    }

    Setting m_setting;
    WebCaller m_caller;
    Timer m_timer;
    /// While there are any, the timer runs or a question is under way.
    std::deque<Receipt> m_receipts;
};

} // namespace

std::unique_ptr<Encoder> makeSplunkEncoder(const Collector& collector)
{
    return std::make_unique<SplunkEncoder>(collector);
}

std::unique_ptr<Sink> makeSplunkSink(Sink::Setting setting)
{
    return std::make_unique<SplunkSink>(std::move(setting));
}

} // namespace cordon::forward
