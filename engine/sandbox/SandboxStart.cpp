// How a sandbox starts.

#include "engine/sandbox/Sandbox.h"

#include "engine/audit/AuditLog.h"
#include "engine/base/OrNull.h"
#include "engine/base/Sockets.h"
#include "engine/sandbox/GuestImage.h"
#include "engine/sandbox/LogOutage.h"
#include "engine/sandbox/SandboxSecrets.h"

namespace cordon {
namespace {

/// Names the variables, whose values may be secret.
std::string creationParams(const SandboxRecord& record)
{
    Json params{{"workspace", record.spec.workspace.string()},
                {"command", record.arguments},
                {"agent", record.spec.agent},
                {"tier", record.spec.tier},
                {"policy_digest", record.policy->digest},
                {"memory_bytes", record.policy->limits.memoryBytes},
                {"cpus", record.policy->limits.cpus},
                {"sudo", record.policy->sudo},
                {"review", record.spec.review},
                {"env", Json::array()},
                {"mounts", Json::array()}};
    for (const auto& variable : record.spec.command.environment)
        params["env"].push_back(variable.first);
    for (const Mount& mount : record.spec.mounts) {
        params["mounts"].push_back({{"host", mount.host.string()},
                                    {"guest", mount.guest.string()},
                                    {"writable", mount.writable}});
    }
    for (const auto& [guestPort, hostPort] : record.spec.hostPorts)
        params["host_ports"].push_back(PublishedPort{hostPort, guestPort}.describe());
    return dumpJson(params);
}

std::string startParams(const SandboxRecord& record, const Image& image)
{
    const Policy& policy = *record.policy;
    return dumpJson({{"policy_digest", policy.digest},
                     {"image", image.id},
                     {"image_name", image.name},
                     {"image_recipe", image.recipe},
                     {"host", orNull(record.placement.host)},
                     {"pooled", !record.pooledGuest.empty()},
                     {"start_ms", (systemNow() - record.startedAt).count()},
                     {"strict", policy.strict},
                     {"on_ask", record.spec.onAsk()},
                     {"ttl_ms", policy.limits.ttl.count()},
                     {"max_sent_bytes", policy.traffic.maxSentBytes},
                     {"max_write_bytes", policy.limits.writeBytes},
                     {"max_tokens_per_day", policy.traffic.maxTokensPerDay}});
}

} // namespace

void Sandbox::takeSshFrom(const Json& params)
{
    if (!params.contains("ssh") || m_record.state != SandboxState::Stopped)
        return;
    m_record.spec.ssh = parseSsh(params);
    Json request = parseJson(m_record.request);
    request["ssh"] = params["ssh"];
    m_record.request = dumpJson(request);
}

void Sandbox::start(Progress progress, Done done)
{
    if (m_record.isolation)
        refuseInThisState();
    requireUnheld();
    if (m_concluding && m_record.state == SandboxState::Stopped && !m_erase) {
        // Its last machine is still being cleared away.
        m_onCleared.emplace_back([this, progress, done](const Error* failure) {
            const Error lost{ErrorCode::Conflict, "another request for the sandbox came first"};
            if (failure != nullptr || m_launching || !listed() || !m_hold.expired()
                || m_record.isolation)
                done(failure != nullptr ? failure : &lost);
            else
                start(progress, done);
        });
        return;
    }
    if (m_launching || m_concluding
        || (m_record.runs > 0 && m_record.state != SandboxState::Stopped))
        refuseInThisState();
    if (!m_services.audit.writable())
        progress(outageWords(m_services.audit, "the start waits"));
    m_launching = true;
    m_beforeBoot.emplace();
    m_abandoned = std::make_shared<std::atomic<bool>>();
    m_onStarted = std::move(done);
    prepareStart(std::make_shared<Start>(
        Start{m_record.spec, std::make_shared<Prepared>(), std::move(progress)}));
}

Sandbox::Done Sandbox::unlessGivenUp(Callback next)
{
    return m_beforeBoot->guard([this, next = std::move(next)](const Error* failure) {
        if (failure == nullptr && !*m_abandoned)
            next();
        else
            giveUpStart(failure);
    });
}

void Sandbox::giveUpStart(const Error* failure)
{
    // Nothing was made, so there is nothing to record or to clear away.
    m_launching = false;
    m_beforeBoot.reset();
    const Error stopped{ErrorCode::Conflict, "the sandbox was stopped as it started"};
    std::exchange(m_onStarted, {})(failure != nullptr ? failure : &stopped);
    if (m_record.runs > 0 && m_erase)
        conclude({});
    else
        onDismantled(nullptr);
}

void Sandbox::prepareStart(const std::shared_ptr<Start>& start)
{
    const Done findImage = unlessGivenUp([this, start] {
        settleRequest(start->spec);
        for (const std::string& warning : start->prepared->policy.warnings)
            start->progress(warning);
        m_services.followRecipe(m_record, start->prepared, start->progress,
                                unlessGivenUp([this, start] { place(start); }));
    });
    m_services.worker.run(
        [paths = m_services.paths, start] { *start->prepared = prepare(paths, start->spec); },
        unlessGivenUp([this, start, findImage] {
            addPlaceholders(m_services.secrets, start->spec, start->prepared, findImage);
        }));
}

void Sandbox::settleRequest(Spec& spec)
{
    Json request = parseJson(m_record.request);
    // The next engine signs with these.
    request["git"] = spec.git.value().describe();
    if (!std::exchange(spec.worktree, {}).empty()) {
        request.erase("worktree");
        request["workspace"] = spec.workspace.string();
    }
    m_record.request = dumpJson(request);
}

void Sandbox::place(const std::shared_ptr<Start>& start)
{
    const Spec& spec = start->spec;
    // It stays where its disk is.
    const std::string& last = m_record.placement.host;
    const std::string host = m_record.runs == 0 ? spec.host : last.empty() ? localHostName : last;
    m_services.fleet.admit(
        {spec.tier, host, spec.runsRecipe}, start->progress,
        m_beforeBoot->guard([this, start](Fleet::Admission admission, const Error* failure) {
            unlessGivenUp([&] { boot(*start, std::move(admission)); })(failure);
        }));
}

void Sandbox::boot(Start& start, Fleet::Admission admission)
{
    Prepared& prepared = *start.prepared;
    m_beforeBoot.reset();
    m_seat = std::move(admission.seat);
    m_turn = std::move(admission.turn);
    m_record.placement = std::move(admission.placement);
    m_record.pooledGuest.clear();
    m_record.image = prepared.image;
    m_record.spec = std::move(start.spec);
    m_record.arguments = std::move(prepared.arguments);
    m_record.project = prepared.project.name;
    m_record.projectKey = prepared.project.key;
    m_record.policy = std::make_shared<Policy>(std::move(prepared.policy));
    m_record.shared.clear();
    for (const Share& share : prepared.plan.shares) {
        for (const std::string& place : share.isCache ? std::vector<std::string>{} : share.guest)
            m_record.shared.push_back({share.host, place, share.writable});
    }
    m_record.runtime = runtime().name();
    m_record.isolationLevel = runtime().isolationLevel();
    m_record.startedAt = systemNow();
    m_record.endReason.clear();
    m_commandStarted = m_commandFinished = m_warnedOfEnd = false;
    m_linksEnded = m_lulls = 0;
    m_intake.clear();
    if (m_record.runs++ == 0)
        log("sandbox.create", Source::User, creationParams(m_record));
    setState(SandboxState::Starting);

    // Only what is slow has steps to tell of, such as building an image. Others need not wait for
    // it.
    const Progress progress =
        m_lifetime.guard([this, tell = start.progress](const std::string& step) {
            if (m_turn)
                m_turn = std::make_shared<char>();
            tell(step);
        });
    const auto relay = [&loop = m_services.loop, abandoned = m_abandoned,
                        progress](const std::string& step) {
        if (*abandoned)
            throw Error{ErrorCode::Conflict, "the sandbox was stopped as it started"};
        loop.post([progress, step] { progress(step); });
    };
    const auto launched = std::make_shared<Launched>();
    m_services.fleet.workerOf(m_record.placement, m_services.starter)
        .run(
            [paths = m_services.paths, &guests = runtime(), record = m_record,
             plan = std::move(prepared.plan), own = prepared.ownSettings, relay,
             launched] { launch(paths, guests, record, plan, own.get(), relay, *launched); },
            m_lifetime.guard([this, launched](const Error* failure) { join(*launched, failure); }));
}

void Sandbox::join(const Launched& launched, const Error* failure)
{
    m_launching = false;
    m_record.guestProcesses = launched.guestProcesses;
    m_record.warden = launched.warden;
    m_record.pooledGuest = launched.pooledGuest;
    m_image = launched.image;
    if (!m_image.name.empty())
        m_record.image = m_image.name;
    for (const Event& event : launched.setUp)
        m_services.audit.append(event);

    // Stored first: a warden that was claimed waits for ever, so the next daemon must know of it.
    setState(SandboxState::Starting);
    if (*m_abandoned)
        conclude({});
    else if (failure != nullptr)
        conclude(
            failure->what()
            + (failure->code() == ErrorCode::Hypervisor ? damagedImageAdvice(m_record.image) : ""));
    else if (!connectWarden())
        conclude("the warden did not start; see " + m_services.paths.engineLog().string());
}

bool Sandbox::connectWarden()
{
    Fd socket = connectUnix(SandboxPlaces{m_services.paths, m_record.id}.wardenSocket);
    if (!socket)
        return false;
    const auto lost = [this] {
        if (m_record.isolation) {
            onWardenHeard();
            return;
        }
        conclude(m_record.state == SandboxState::Starting
                     ? "the warden did not start; see " + m_services.paths.engineLog().string()
                     : "the warden ended unexpectedly");
    };
    const auto settle = [this](bool stages, Callback then) {
        m_mounts.settle(stages, std::move(then));
    };
    m_warden.emplace(m_services, m_record, m_intake, std::move(socket),
                     WardenLink::Handlers{[this](const WardenStatus& status) { onStatus(status); },
                                          lost, settle,
                                          [this](std::uint16_t port) { m_ports.lend(port); }});
    return true;
}

void Sandbox::onReady()
{
    if (!std::exchange(m_turn, {}))
        return;
    log("sandbox.start", Source::System, startParams(m_record, m_image));
    // The log comes first: once the record says that it runs, no daemon will say so again.
    m_services.audit.whenSettled(m_lifetime.guard([this] {
        if (m_record.state != SandboxState::Starting || !m_warden || m_record.isolation)
            return;
        setState(SandboxState::Running);
        watchLifetime();
        if (m_record.spec.detach && hasCommand())
            attach({});
        std::exchange(m_onStarted, {})(nullptr);
    }));
}

} // namespace cordon
