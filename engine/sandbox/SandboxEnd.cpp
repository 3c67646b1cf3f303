// How a sandbox ends, and how a new daemon finds out whether it has.

#include "engine/sandbox/Sandbox.h"

#include "engine/approvals/Approvals.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/policy/RuleStore.h"
#include "engine/sandbox/ConfinementEvents.h"
#include "engine/sandbox/GuestImage.h"

#include <spdlog/spdlog.h>

namespace cordon {
namespace {

/// For processes that were asked to end, before they are killed.
constexpr std::chrono::seconds stopGrace{3};
/// Longer than the warden itself waits for a guest.
constexpr std::chrono::seconds wardenTimeout{30};

/// Empty for an end that was meant.
std::optional<std::string> failureOf(const WardenStatus& status, const SandboxRecord& record)
{
    std::string words;
    for (const std::string& line : split(status.detail, '\n'))
        words += "\n  " + printable(trimmed(line));
    const std::string hint =
        damagedImageAdvice(record.image)
        + (record.isolationLevel == "hardware" ? "\nIf KVM does not work here, set CORDON_NO_KVM=1 "
                                                 "and run `cordon engine stop`, to "
                                                 "emulate."
                                               : "");
    if (status.cause == "breach")
        return "the guest broke the protocol: " + printable(status.detail);
    if (status.cause == "boot_timeout")
        return "the guest did not start in time" + words + hint;
    if (status.cause == "guest_lost" && !status.ready)
        return "the guest failed as it started" + words + hint;
    if (status.cause == "guest_lost")
        return record.spec.tier == "container" ? "the container ended unexpectedly"
                                               : "the machine ended unexpectedly";
    return std::nullopt;
}

} // namespace

void Sandbox::recover()
{
    m_commandFinished = m_record.exitStatus.has_value();
    m_erase = m_record.state == SandboxState::Removed
              || (m_record.spec.runsRecipe && !m_record.isolation);
    m_seat = m_services.fleet.seatOn(m_record.placement.host);
    m_mounts.recover();
    if (m_record.state == SandboxState::Stopped || m_erase) {
        conclude({});
    } else if (!m_record.isolation && m_record.warden
               && m_record.warden->boot != Process::identify(getpid()).boot) {
        m_record.endReason = "this computer was restarted";
        conclude({});
    } else if (m_record.isolation) {
        std::ignore = connectWarden();
    } else if (m_record.state == SandboxState::Starting) {
        conclude("the engine stopped while the sandbox was starting");
    } else if (!connectWarden()) {
        conclude("the warden ended while the engine was not running");
    } else if (m_record.state == SandboxState::Stopping) {
        beginStop(Source::System, m_record.endReason, stopGrace);
    } else {
        m_warden->setPaused(m_record.state == SandboxState::Paused);
        m_ports.recover();
        watchLifetime();
    }
    if (m_record.isolation && !m_erase)
        cutOff();
}

void Sandbox::onStatus(const WardenStatus& status)
{
    if (m_record.isolation) {
        if (status.ended)
            onWardenHeard();
        return;
    }
    followLink(status);
    const bool finishedNow = status.finished && !std::exchange(m_commandFinished, true);
    if (finishedNow)
        m_record.exitStatus = status.exitStatus;
    tellOfFinish(status, finishedNow);
    if (status.cause == "owner_lost" && m_record.isUp())
        beginStop(Source::System, ownerLost, {});
    if (status.ended) {
        conclude(failureOf(status, m_record));
    } else if (status.ready && m_record.state == SandboxState::Starting) {
        onReady();
    } else if (finishedNow && m_record.isUp() && !m_record.spec.keep) {
        beginStop(Source::System, "", {});
    } else if (finishedNow && m_record.isUp()) {
        setState(m_record.state);
        for (const Callback& callback : std::exchange(m_onFinished, {}))
            callback();
    } else if (m_record.isUp() && hasCommand() && !m_commandStarted && !status.started) {
        // Only a restarted daemon gets here: the client that was to attach lost its connection.
        beginStop(Source::System, ownerLost, {});
    }
    m_commandStarted = m_commandStarted || status.started;
}

void Sandbox::watchLifetime()
{
    // By the wall clock, which unlike a timer goes on while the host sleeps.
    const Duration left = m_record.expiresAt() - systemNow();
    if (left <= Duration::zero()) {
        beginStop(Source::System,
                  "it reached its time limit of " + formatDuration(m_record.policy->limits.ttl),
                  stopGrace);
        return;
    }
    const Duration notice =
        std::min<Duration>(m_record.policy->limits.ttl / 4, std::chrono::minutes{10});
    if (left <= notice && !std::exchange(m_warnedOfEnd, true))
        warnOfEnd();
    m_deadline.start(
        std::min<Duration>(left > notice ? left - notice : left, std::chrono::minutes{1}),
        [this] { watchLifetime(); });
}

void Sandbox::warnOfEnd()
{
    using namespace std::chrono;
    const std::string& name = m_record.spec.name;
    const Duration left = m_record.expiresAt() - systemNow();
    const Duration rounded =
        left > minutes{2} ? Duration{round<minutes>(left)} : ceil<seconds>(left);
    const std::string words =
        name + " reaches its time limit in " + formatDuration(rounded)
        + (m_record.spec.keep
               ? "; `cordon start " + name + "` will then start it again"
               : ", and its disk goes with it unless you run `cordon keep " + name + '`');
    m_services.audit.append({.subject = m_record.subject(),
                             .action = "sandbox.expiring",
                             .resourceType = "sandbox",
                             .resourceName = name,
                             .inputParams = dumpJson({{"at", formatTime(m_record.expiresAt())}}),
                             .output = words,
                             .reportNumber = m_record.runs,
                             .reporter = "lifetime"});
    notify("notice", {{"text", words}}, [] {});
    m_handlers.onWarning(words);
}

void Sandbox::whenFinished(Callback callback)
{
    const bool over =
        m_record.state == SandboxState::Stopped || m_record.state == SandboxState::Removed;
    const bool isolated = m_record.isolation && m_isolating == Isolating::No;
    if (over || isolated || (m_record.isUp() && m_commandFinished))
        callback();
    else
        m_onFinished.push_back(std::move(callback));
}

void Sandbox::stop(Source by, const std::string& reason, bool erase, Done done)
{
    if (m_record.isolation && by != Source::User) {
        done(nullptr);
        return;
    }
    m_onCleared.push_back(std::move(done));
    m_erase = m_erase || erase;
    if (m_concluding || m_record.state == SandboxState::Stopping)
        return;
    m_stoppedBy = by;
    if (m_launching) {
        *m_abandoned = true;
        m_record.endReason = reason;
        // A recipe or a queue may keep it waiting for long.
        if (m_beforeBoot)
            m_services.loop.post(m_beforeBoot->guard([this] { giveUpStart(nullptr); }));
    } else if (m_record.isolation && m_record.state < SandboxState::Stopped) {
        // The guest gets no further turn. An isolation that is under way concludes when it is over.
        m_record.endReason = reason;
        if (m_isolating == Isolating::No)
            conclude({});
    } else if (m_warden) {
        beginStop(by, reason, stopGrace);
    } else if (!m_hold.expired()) {
        m_deadline.start(Duration{100},
                         [=, this] { stop(by, reason, erase, [](const Error*) {}); });
    } else {
        conclude({});
    }
}

void Sandbox::beginStop(Source by, const std::string& reason, Duration grace)
{
    if (m_record.isolation)
        return;
    if (!m_hold.expired()) {
        m_deadline.start(Duration{100}, [=, this] { beginStop(by, reason, grace); });
        return;
    }
    const bool wasPaused = m_record.state == SandboxState::Paused;
    m_stoppedBy = by;
    m_record.endReason = reason;
    setState(SandboxState::Stopping);
    m_services.approvals.withdraw(m_record.id, "the sandbox stopped");
    m_deadline.start(grace + wardenTimeout,
                     [this] { conclude("the warden did not stop in time"); });
    if (!wasPaused && !m_pausing) {
        m_warden->shutDown(grace);
        return;
    }
    // It has to run to write its disk out, but its processes get no further turn.
    m_warden->shutDown({});
    pauseGates(false);
    worker().run([&guests = runtime(), guest = guest()] { guests.setPaused(guest, false); },
                 [](const Error*) {});
}

void Sandbox::conclude(const std::optional<std::string>& failure)
{
    if (std::exchange(m_concluding, true))
        return;
    m_deadline.cancel();
    m_relinkTimer.cancel();
    m_warden.reset();
    m_record.linkLost = false;
    m_record.unanswered.clear();
    m_seat = m_turn = {};
    if (m_record.isolation)
        m_record.isolation->frozen = false;
    m_ports.endAll("the sandbox stopped");
    m_services.approvals.withdraw(m_record.id, "the sandbox stopped");
    if (m_record.runs == 0) {
        // A fork whose disk could not be copied, of which there is nothing to record.
        worker().run([paths = m_services.paths, &guests = runtime(),
                      record = m_record] { dismantle(paths, guests, record, true); },
                     m_lifetime.guard([this](const Error* problem) { onDismantled(problem); }));
        return;
    }
    if (!m_record.isUp() && m_record.state != SandboxState::Stopping) {
        recordEnd(failure);
        return;
    }
    setState(SandboxState::Stopping);
    m_mounts.endAll([this, failure] { takeLastLook(failure); });
}

void Sandbox::takeLastLook(const std::optional<std::string>& failure)
{
    const auto events = std::make_shared<std::vector<Event>>();
    m_services.worker.run(
        [paths = m_services.paths, record = m_record, events] {
            // It may outlive its link, and the last look must come after its last change.
            if (auto hit =
                    record.warden ? endConfined(*record.warden, record.subject()) : std::nullopt)
                events->push_back(std::move(*hit));
            std::ranges::move(fingerprint(paths, record, true), std::back_inserter(*events));
        },
        m_lifetime.guard([this, events, failure](const Error* problem) {
            if (problem != nullptr)
                spdlog::error("sandbox {}: {}", m_record.spec.name, problem->what());
            for (const Event& event : *events)
                m_services.audit.append(event);
            if (events->empty() || events->front().action != "confinement.hit") {
                recordEnd(failure);
                return;
            }
            // A rule that isolates it for this is in time to keep its disk.
            m_services.audit.whenSettled(m_lifetime.guard([this, failure] { recordEnd(failure); }));
        }));
}

void Sandbox::recordEnd(const std::optional<std::string>& failure)
{
    const SandboxState before = m_record.state;
    if (failure)
        m_record.endReason = *failure;
    if (before != SandboxState::Stopped && before != SandboxState::Removed)
        log(failure ? "sandbox.fail" : "sandbox.stop", failure ? Source::System : m_stoppedBy);
    const bool neverRan = m_record.runs == 1 && before == SandboxState::Starting;
    const bool erase = m_erase || (!m_record.isolation && (!m_record.spec.keep || neverRan));
    if (erase && before != SandboxState::Removed)
        log("sandbox.remove", m_erase ? m_stoppedBy : Source::System);

    // The log comes first: once the record says that it is over, no daemon will look again.
    m_services.audit.whenSettled(m_lifetime.guard([this, erase] {
        setState(erase ? SandboxState::Removed : SandboxState::Stopped);
        for (const Callback& callback : std::exchange(m_onFinished, {}))
            callback();
        worker().run([paths = m_services.paths, &guests = runtime(), record = m_record,
                      erase] { dismantle(paths, guests, record, erase); },
                     m_lifetime.guard([this](const Error* problem) { onDismantled(problem); }));
    }));
}

void Sandbox::onDismantled(const Error* failure)
{
    m_concluding = false;
    const bool gone = m_record.state == SandboxState::Removed || m_record.runs == 0;
    if (failure != nullptr)
        spdlog::error("sandbox {}: {}", m_record.spec.name, failure->what());
    m_record.warden.reset();
    m_record.guestProcesses.clear();
    if (m_onStarted) {
        const Error error{ErrorCode::Unavailable, m_record.endReason};
        std::exchange(m_onStarted, {})(&error);
    }
    if (m_erase && !gone) {
        conclude({});
        return;
    }
    for (const Done& done : std::exchange(m_onCleared, {}))
        done(failure);
    if (gone) {
        for (const Done& done : std::exchange(m_onIsolated, {}))
            done(nullptr);
        m_services.rules.forgetSandbox(m_record.id);
        Callback{m_handlers.onErased}();
    }
}

} // namespace cordon
