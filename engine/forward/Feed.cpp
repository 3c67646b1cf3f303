#include "engine/forward/Feed.h"

#include "engine/audit/Anchors.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Numbers.h"
#include "engine/base/OrNull.h"
#include "engine/base/Text.h"
#include "engine/forward/Cursor.h"

#include <spdlog/spdlog.h>

namespace cordon::forward {
namespace {

using Kind = Collector::Kind;

constexpr std::int64_t maxBatchEvents = 2000;
constexpr std::size_t maxUnconfirmedBatches = 10'000;
constexpr Duration checkpointInterval{1000};
constexpr Duration saveInterval{3000};

std::unique_ptr<Encoder> encoderFor(const Collector& collector)
{
    if (collector.kind == Kind::Syslog)
        return makeSyslogEncoder(collector);
    return collector.kind == Kind::Splunk ? makeSplunkEncoder(collector)
                                          : makeOtlpEncoder(collector);
}

/// Doubles from 0.1 s to 6.4 s, less up to half at random.
Duration backOff(int failures)
{
    const int longest = 100 << std::min(failures, 6);
    return Duration{longest - longest * static_cast<unsigned char>(randomBytes(1)[0]) / 512};
}

std::string eventsFrom(std::int64_t first, std::int64_t last)
{
    return first >= last ? "event " + std::to_string(last)
                         : "events " + std::to_string(first) + " to " + std::to_string(last);
}

} // namespace

Feed::Feed(Services services, Collector collector)
    : m_services{services}, m_collector{std::move(collector)}, m_encoder{encoderFor(m_collector)},
      m_maxEvents{maxBatchEvents}, m_pause{services.loop}, m_checkpointPause{services.loop},
      m_savePause{services.loop}
{
    if (const std::string warning = m_collector.warning(); !warning.empty())
        spdlog::warn("forwarding to {}: {}", m_collector.name, warning);
    advance();
}

Feed::~Feed()
{
    save();
}

/// On the loop, so that a new collector's start is settled before the next event. It reads a few
/// dozen rows at most.
void Feed::open()
try {
    Snapshot log{m_services.log.source()};
    m_head = log.head().size;
    const Resumption start = resume(log, m_collector.name, m_collector.fromBeginning);
    m_saved = m_delivered = m_sent = start.after;
    m_opened = true;
    const Json params{{"from", start.after + 1}, {"server", m_collector.server.text()}};
    const std::string first = "event " + std::to_string(start.after + 1);
    if (start.isNew) {
        record("forward.start", params, "began at " + first, ResultStatus::Success);
    } else if (!start.whyRewound.empty()) {
        record("forward.rewind", params, "went back to " + first + ": " + start.whyRewound,
               ResultStatus::Success);
    }
} catch (const std::exception& error) {
    pause(error.what());
}

void Feed::noteHead(std::int64_t size)
{
    m_head = std::max(m_head, size);
    advance();
}

void Feed::advance()
{
    if (!m_opened && !m_pause.active())
        open();
    if (m_reading || m_sending || m_pause.active() || m_unconfirmed.size() >= maxUnconfirmedBatches)
        return;
    const bool checkpointDue = m_collector.kind != Kind::OtlpTraces && m_checkpointed < m_head
                               && !m_checkpointPause.active();
    if (m_sent >= m_head && !checkpointDue)
        return;
    m_reading = true;
    const Batch::Order order{m_sent, m_maxEvents, checkpointDue, !m_refusal.empty()};
    const auto batch = std::make_shared<Batch>();
    m_services.worker.run([batch, order, source = m_services.log.source(),
                           encoder = m_encoder] { *batch = readBatch(source, *encoder, order); },
                          m_lifetime.guard([this, batch, order](const Error* failure) {
                              m_reading = false;
                              if (failure != nullptr)
                                  pause(failure->what());
                              else if (order.after == m_sent && !m_pause.active())
                                  onRead(std::move(*batch));
                              advance();
                          }));
}

void Feed::onRead(Batch batch)
{
    m_head = std::max(m_head, batch.head);
    if (const std::int64_t first = std::max(m_sent, m_gapEnd) + 1; batch.after >= first) {
        m_gapEnd = batch.after;
        record("forward.gap", {{"first", first}, {"last", batch.after}},
               "retention removed " + eventsFrom(first, batch.after) + " before delivery",
               ResultStatus::Failed);
    }
    if (!batch.messages.empty()) {
        send(std::move(batch));
        return;
    }
    // Only traces skip events, and their batches are confirmed as they are taken.
    m_delivered = m_sent = batch.through;
    saveSoon();
}

void Feed::send(Batch batch)
try {
    if (!m_sink || !m_sinkLifetime)
        m_sink = makeSink();
    m_sink->send(std::exchange(batch.messages, {}));
    m_sending = std::move(batch);
} catch (const std::exception& error) {
    onLost(error.what());
}

std::unique_ptr<Sink> Feed::makeSink()
{
    const Lifetime& life = m_sinkLifetime.emplace();
    Sink::Setting setting{m_services.loop,
                          m_services.worker,
                          m_services.internet,
                          m_services.secrets,
                          m_collector,
                          {life.guard([this](const Sink::Answer& answer) { onAnswer(answer); }),
                           life.guard([this] { onConfirmed(); }),
                           life.guard([this](const std::string& why) { onLost(why); })}};
    if (m_collector.kind == Kind::Syslog)
        return makeSyslogSink(std::move(setting));
    return m_collector.kind == Kind::Splunk ? makeSplunkSink(std::move(setting))
                                            : makeOtlpSink(std::move(setting));
}

void Feed::onAnswer(const Sink::Answer& answer)
{
    Batch batch = *std::exchange(m_sending, {});
    if (answer.kind == Sink::Answer::Kind::Taken)
        onTaken(std::move(batch), answer);
    else if (answer.kind == Sink::Answer::Kind::Refused)
        onRefused(batch, answer.why);
    else
        pause(answer.why, answer.retryAfter);
    advance();
}

void Feed::onTaken(Batch batch, const Sink::Answer& answer)
{
    m_sent = batch.through;
    m_failure.clear();
    m_maxEvents = std::min(m_maxEvents + m_maxEvents / 4 + 1, maxBatchEvents);
    if (batch.checkpoint) {
        m_checkpointed = batch.through;
        m_checkpointPause.start(checkpointInterval, [this] { advance(); });
    }
    const std::string events = eventsFrom(batch.after + 1, batch.through);
    const Json range{{"first", batch.after + 1}, {"last", batch.through}};
    const std::string refusal = std::exchange(m_refusal, {});
    // A report about a batch of reports would be reported in turn, without end.
    if (answer.rejected > 0) {
        batch.checkpoint.reset();
        record("forward.reject", range,
               "the collector dropped " + std::to_string(answer.rejected) + " of the messages for "
                   + events + answer.why,
               ResultStatus::Failed, batch.hasNews);
    } else if (!refusal.empty()) {
        record("forward.abridge", range, events + " went without its content: " + refusal,
               ResultStatus::Failed, batch.hasNews);
    }
    m_unconfirmed.push_back(std::move(batch));
}

/// Halves the batch until the event at fault stands alone, and then offers that without its
/// content. A collector that refuses even this would refuse anything, so nothing is skipped.
void Feed::onRefused(const Batch& batch, const std::string& why)
{
    const std::int64_t events = batch.through - batch.after;
    m_maxEvents = std::max<std::int64_t>(events / 2, 1);
    if (events + (batch.checkpoint ? 1 : 0) > 1)
        return;
    if (events == 1 && m_refusal.empty())
        m_refusal = why;
    else
        pause(why);
}

void Feed::onConfirmed()
{
    const Batch& batch = m_unconfirmed.front();
    m_delivered = batch.through;
    if (batch.checkpoint)
        m_anchor = batch.checkpoint;
    m_unconfirmed.pop_front();
    m_failures = 0;
    saveSoon();
    advance();
}

void Feed::onLost(const std::string& why)
{
    m_sending.reset();
    m_unconfirmed.clear();
    m_sent = m_delivered;
    m_checkpointed = 0;
    pause(why);
}

void Feed::pause(const std::string& why, Duration least)
{
    // The next sink reads its certificates afresh. This one may be the caller, so it goes later.
    if (m_unconfirmed.empty())
        m_sinkLifetime.reset();
    m_refusal.clear();
    m_failure = printable(why);
    noteError(m_failure);
    m_pause.start(std::max(backOff(m_failures), least), [this] { advance(); });
    m_failures = std::min(m_failures + 1, 100);
}

/// No event is made of a failure, since sending that could fail again.
void Feed::noteError(const std::string& why)
{
    if (std::exchange(m_lastError, why) != why)
        spdlog::warn("forwarding to {}: {}", m_collector.name, why);
    m_lastErrorTime = m_services.log.now();
}

void Feed::saveSoon()
{
    if (m_savePause.active() || (m_saved == m_delivered && !m_anchor))
        return;
    save();
    m_savePause.start(saveInterval, [this] { saveSoon(); });
}

void Feed::save()
{
    if (std::exchange(m_saved, m_delivered) == m_delivered && !m_anchor)
        return;
    m_services.worker.run(
        [source = m_services.log.source(), name = m_collector.name, local = m_collector.isLocal(),
         seq = m_delivered, anchor = std::exchange(m_anchor, {}), now = m_services.log.now()] {
            Snapshot log{source};
            saveCursor(log, name, seq);
            if (anchor)
                recordAnchor(source.paths,
                             {Anchor::Kind::Forwarded, name, *anchor, now, "", local});
        },
        m_lifetime.guard([this](const Error* failure) {
            if (failure != nullptr)
                noteError(printable(failure->what()));
        }));
}

void Feed::record(const std::string& action, const Json& params, const std::string& remark,
                  ResultStatus result, bool asEvent)
{
    m_remark = remark;
    if (!asEvent)
        return;
    m_services.log.append({.action = action,
                           .resourceType = "collector",
                           .resourceName = m_collector.name,
                           .inputParams = dumpJson(params),
                           .result = result,
                           .output = remark});
}

Forwarding::Progress Feed::progress() const
{
    return {m_collector.name, m_delivered, m_head - m_sent, m_failure};
}

AuditStatus::Part Feed::describe() const
{
    const std::int64_t behind = m_head - m_sent;
    const std::int64_t unconfirmed = m_sent - m_delivered;
    const std::string errorTime = m_lastError.empty() ? "" : formatTime(m_lastErrorTime);
    const std::string warning = m_collector.warning();

    std::string state = counted(static_cast<std::size_t>(behind), "event") + " behind";
    if (behind == 0)
        state = unconfirmed > 0 ? "all sent" : "up to date";
    if (unconfirmed > 0)
        state += ", " + std::to_string(unconfirmed) + " not yet confirmed";
    std::vector lines{"Forwarding to " + m_collector.name + " (" + m_collector.server.text()
                      + "): " + state};
    if (!m_failure.empty())
        lines.push_back("  Failing: " + m_failure);
    else if (!m_lastError.empty())
        lines.push_back("  Last error, at " + errorTime + ": " + m_lastError);
    if (!m_remark.empty())
        lines.push_back("  Note: " + m_remark);
    if (!warning.empty())
        lines.push_back("  Warning: " + warning);
    return {{{"name", m_collector.name},
             {"server", m_collector.server.text()},
             {"delivered", m_delivered},
             {"unconfirmed", unconfirmed},
             {"behind", behind},
             {"failing", !m_failure.empty()},
             {"last_error", orNull(m_lastError)},
             {"last_error_at", orNull(errorTime)},
             {"note", orNull(m_remark)},
             {"warning", orNull(warning)}},
            lines};
}

} // namespace cordon::forward
