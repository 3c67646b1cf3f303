// Isolating a sandbox. Each step follows the last whether that worked or not, and none before the
// last needs the log, a worker or the warden's good will.

#include "engine/sandbox/Sandbox.h"

#include "engine/approvals/Approvals.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/network/Egress.h"
#include "engine/sandbox/Severance.h"
#include "engine/secrets/SecretAccess.h"
#include "engine/secrets/SecretStore.h"

#include <spdlog/spdlog.h>

#include <csignal>

namespace cordon {
namespace {

/// For the warden's last records, such as what an open request had sent.
constexpr std::chrono::seconds hearingTime{1};
constexpr std::chrono::seconds freezeTimeout{10};
constexpr std::size_t maxReasonBytes = 1000;
constexpr const char* wasIsolated = "the sandbox was isolated";

void attempt(const SandboxRecord& record, const Callback& step)
try {
    step();
} catch (const std::exception& error) {
    spdlog::error("isolating {}: {}", record.spec.name, error.what());
}

/// Every daemon that finds the sandbox isolated appends these, and their numbers keep them single.
Event isolationEvent(const SandboxRecord& record)
{
    return {.subject = record.subject(),
            .source = record.isolation->by,
            .action = "sandbox.isolate",
            .resourceType = "sandbox",
            .resourceName = record.spec.name,
            .inputParams = dumpJson({{"at", formatTime(record.isolation->at)}}),
            .output = record.isolation->reason,
            .reportNumber = 1,
            .reporter = "isolation"};
}

Event freezeEvent(const SandboxRecord& record, const std::optional<std::string>& failure)
{
    Event event = isolationEvent(record);
    event.source = Source::System;
    event.action = "sandbox.freeze";
    event.inputParams = "{}";
    event.result = failure ? ResultStatus::Failed : ResultStatus::Success;
    event.output = failure.value_or("");
    ++event.reportNumber;
    return event;
}

void denyPending(Approvals& approvals, const SandboxRecord& record)
{
    Reply no{.reason = wasIsolated};
    if (record.isolation->by != Source::User)
        no.by = Reply::byIsolation;
    for (const PendingApproval& approval : approvals.pending()) {
        no.id = approval.id;
        if (approval.sandboxId == record.id)
            attempt(record, [&] { approvals.answer(no, {}); });
    }
    // A yes that still waits for the log.
    approvals.withdraw(record.id, wasIsolated);
}

void revokeGrants(SandboxServices& services, const SandboxRecord& record)
{
    SecretAccess& access = services.secrets.access();
    for (const RepositoryGrant& grant : access.grants()) {
        if (grant.holder != record.id || !access.revoke(grant.holder, grant.repository))
            continue;
        services.audit.append({.subject = record.subject(),
                               .source = record.isolation->by,
                               .action = "secret.revoke",
                               .resourceType = "repository",
                               .resourceName = grant.repository,
                               .inputParams = dumpJson(grant.describe()),
                               .output = wasIsolated});
    }
}

} // namespace

void Sandbox::isolate(Source by, const std::string& reason, Done done)
{
    if (!listed()) {
        const Error absent{ErrorCode::NotFound, m_record.spec.name + " is not there to isolate"};
        done(&absent);
    } else if (m_record.isolation && m_isolating == Isolating::No) {
        done(nullptr);
    } else {
        m_onIsolated.push_back(std::move(done));
        if (m_record.isolation)
            return;
        m_record.isolation =
            Isolation{systemNow(), by, validUtf8(reason.substr(0, maxReasonBytes))};
        cutOff();
    }
}

void Sandbox::cutOff()
{
    m_isolating = Isolating::Hearing;
    m_deadline.cancel();
    *m_abandoned = true;
    resetConnections(m_record);
    attempt(m_record,
            [this] { markIsolated(SandboxPlaces{m_services.paths, m_record.id}.record); });
    const std::string& reason = m_record.isolation->reason;
    if (m_warden)
        m_warden->cutOff(wasIsolated + (reason.empty() ? "" : ": " + printable(reason)));
    m_mounts.cutOff();

    m_services.audit.append(isolationEvent(m_record), [] {});
    m_ports.endAll(wasIsolated);
    m_services.egress.cutOff(m_record.id, wasIsolated);
    denyPending(m_services.approvals, m_record);
    attempt(m_record, [this] { revokeGrants(m_services, m_record); });

    if (m_record.state == SandboxState::Starting)
        m_record.endReason = "the sandbox was isolated as it started";
    setState(m_record.isUp() ? SandboxState::Paused : m_record.state);
    m_isolationTimer.start(m_warden ? hearingTime : Duration{}, [this] { silenceWarden(); });
}

void Sandbox::onWardenHeard()
{
    if (m_isolating == Isolating::Hearing)
        m_mounts.endAll([this] { silenceWarden(); });
}

void Sandbox::silenceWarden()
{
    if (m_isolating != Isolating::Hearing)
        return;
    m_isolating = Isolating::Freezing;
    // Not yet killed: a guest that sees its link close powers itself off.
    signalConfined(m_record, SIGSTOP);
    resetConnections(m_record);
    m_isolationTimer.start(freezeTimeout, [this] { killWarden("it took too long"); });
    if (!m_record.isUp())
        killWarden({});
    else if (!m_pausing)
        freeze();
}

void Sandbox::freeze()
{
    worker().run([&guests = runtime(), guest = guest()] { guests.freeze(guest); },
                 m_lifetime.guard([this](const Error* failure) {
                     killWarden(failure != nullptr ? std::optional<std::string>{failure->what()}
                                                   : std::nullopt);
                 }));
}

void Sandbox::killWarden(const std::optional<std::string>& notFrozen)
{
    if (m_isolating != Isolating::Freezing)
        return;
    m_isolating = Isolating::Killing;
    m_isolationTimer.cancel();
    signalConfined(m_record, SIGKILL);
    m_warden.reset();
    m_record.isolation->frozen = m_record.isUp() && !notFrozen;
    if (m_record.isUp())
        m_services.audit.append(freezeEvent(m_record, notFrozen));

    const auto events = std::make_shared<std::vector<Event>>();
    m_services.worker.run(
        [paths = m_services.paths, record = m_record, events] {
            *events = killConfined(record);
            if (record.isolation->frozen)
                std::ranges::move(fingerprint(paths, record, true), std::back_inserter(*events));
        },
        m_lifetime.guard([this, events, notFrozen](const Error* problem) {
            if (problem != nullptr)
                spdlog::error("sandbox {}: {}", m_record.spec.name, problem->what());
            for (const Event& event : *events)
                m_services.audit.append(event);
            m_services.audit.whenSettled(
                m_lifetime.guard([this, notFrozen] { onIsolated(notFrozen); }));
        }));
}

void Sandbox::onIsolated(const std::optional<std::string>& notFrozen)
{
    m_isolating = Isolating::No;
    if (listed())
        setState(m_record.state);
    // A guest that ran on could wipe its disk. A launch concludes by itself.
    const bool mustEnd = !m_record.isolation->frozen && m_record.state < SandboxState::Stopped;
    if (!m_launching && (mustEnd || !m_onCleared.empty()))
        conclude(notFrozen ? "its guest could not be frozen: " + *notFrozen : notFrozen);
    for (const Callback& callback : std::exchange(m_onFinished, {}))
        callback();
    for (const Done& done : std::exchange(m_onIsolated, {}))
        done(nullptr);
}

} // namespace cordon
