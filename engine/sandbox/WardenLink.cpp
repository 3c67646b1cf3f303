#include "engine/sandbox/WardenLink.h"

#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/network/Egress.h"

namespace cordon {
namespace {

/// Each start of a sandbox has a warden that counts its records from one.
constexpr int recordNumberBits = 40;
constexpr std::size_t maxRememberedAnswers = 256;

Violation violationNamed(const std::string& name)
{
    for (const Violation each :
         {Violation::None, Violation::FileWrite, Violation::ConfigTamper, Violation::Protocol}) {
        if (nameOf(each) == name)
            return each;
    }
    throw Error{ErrorCode::Forbidden, "a warden may not record the violation " + name};
}

Event eventFrom(const Json& reported, const SandboxRecord& record)
{
    const std::string action = reported.at("action");
    if (!action.starts_with("file.") && !action.starts_with("process.")
        && !(record.spec.review && action.starts_with("pending.")) && action != "guest.protocol"
        && action != "undo.loss")
        throw Error{ErrorCode::Forbidden, "a warden may not record " + action};
    const Violation violation = violationNamed(reported.value("violation", ""));
    const std::uint64_t number = reported.at("number");
    return {.subject = record.subject(),
            .source = Source::Agent,
            .action = action,
            .resourceType = reported.at("type"),
            .resourceName = reported.at("name"),
            .inputParams = reported.contains("params") ? dumpJson(reported["params"]) : "{}",
            .violation = violation,
            .result = violation == Violation::None ? ResultStatus::Success : ResultStatus::Denied,
            .output = reported.value("output", ""),
            .reportNumber =
                record.runs << recordNumberBits | number % (std::uint64_t{1} << recordNumberBits)};
}

WardenStatus statusFrom(const Json& reported)
{
    WardenStatus status{.ready = reported.value("ready", false),
                        .started = reported.value("started", false),
                        .finished = reported.contains("exit_status"),
                        .cause = reported.value("stopping", ""),
                        .ended = reported.contains("ended")};
    if (status.finished && !reported["exit_status"].is_null())
        status.exitStatus = reported["exit_status"].get<int>();
    if (status.ended) {
        status.cause = reported["ended"].at("cause");
        status.detail = reported["ended"].at("detail");
    }
    return status;
}

} // namespace

WardenLink::WardenLink(SandboxServices& services, const SandboxRecord& record, Fd socket,
                       Handlers handlers, std::uint64_t grant)
    : m_services{services}, m_record{record}, m_handlers{std::move(handlers)}, m_grant{grant},
      m_peer{services.loop,
             std::move(socket),
             {[this](const Call& call) { serve(call); }, m_handlers.onClosed}}
{
}

void WardenLink::runMain(Fd client)
{
    run(true, {m_record.arguments, {}, m_record.spec.command.terminal}, std::move(client));
}

void WardenLink::runOther(const CommandSpec& command, Fd client)
{
    run(false, command, std::move(client));
}

void WardenLink::run(bool main, CommandSpec command, Fd client)
{
    Json terminal;
    if (const auto& wanted = command.terminal) {
        terminal = {{"rows", wanted->rows},
                    {"columns", wanted->columns},
                    {"separate_errors", wanted->separateErrors}};
        command.environment.try_emplace("TERM",
                                        wanted->term.empty() ? "xterm-256color" : wanted->term);
    }
    const Json params{{"main", main},
                      {"command", command.arguments},
                      {"env", command.environment},
                      {"terminal", terminal},
                      {"client", static_cast<bool>(client)}};
    m_peer.notify("command", params, std::move(client));
}

void WardenLink::showStatus(const std::string& text)
{
    m_peer.notify("status", {{"text", text}});
}

void WardenLink::setPaused(bool paused)
{
    m_peer.notify("pause", {{"paused", paused}});
}

void WardenLink::shutDown(Duration grace)
{
    m_peer.notify("shutdown", {{"grace_ms", grace.count()}});
}

void WardenLink::mount(const Path& guest, Fd server, std::function<void(const Error*)> done)
{
    m_peer.request(
        "mount", {{"guest", guest.string()}},
        [done = std::move(done)](const Json&, const Error* failure) { done(failure); },
        std::move(server));
}

void WardenLink::settle(bool stages, Callback then)
{
    m_peer.request("settle", {{"stages", stages}},
                   [then = std::move(then)](const Json&, const Error*) { then(); });
}

void WardenLink::serve(const Call& call)
{
    if (call.method() == "report")
        report(call);
    else if (call.method() == "connect" && m_grant == 0)
        connect(call);
    else if (call.method() == "ask")
        ask(call);
    else if (call.method() == "withdraw")
        withdraw(call);
    else if (call.method() == "settle" && m_handlers.onSettle)
        m_handlers.onSettle(call.params().at("stages"), [call] { call.reply(); });
    else
        call.failUnknownMethod();
}

void WardenLink::report(const Call& call)
{
    for (const Json& reported : call.params().at("events")) {
        Event event = eventFrom(reported, m_record);
        if (m_grant != 0)
            event.reporter = "mount-" + std::to_string(m_grant);
        const auto answer =
            std::ranges::find(m_answers, reported.value("approval", "none"), &Answer::id);
        if (answer != m_answers.end()) {
            event.approvalStatus = answer->status;
            event.approvalBy = answer->by;
            event.approvalTime = answer->time;
            event.traceId = answer->traceId;
        }
        m_services.audit.append(std::move(event));
    }
    const auto status = call.params().contains("status")
                            ? std::optional{statusFrom(call.params()["status"])}
                            : std::nullopt;
    m_services.audit.whenCommitted(m_lifetime.guard([call, status, onStatus = m_handlers.onStatus] {
        call.reply();
        if (status)
            onStatus(*status);
    }));
}

void WardenLink::ask(const Call& call)
{
    const Json& question = call.params();
    const std::string action = question.at("action");
    if (!action.starts_with("file.") || m_record.spec.denyOnAsk)
        throw Error{ErrorCode::Forbidden, "a warden may not ask for " + action};
    m_services.approvals.ask(
        {.subject = m_record.subject(),
         .action = action,
         .resourceType = question.at("type"),
         .resourceName = question.at("name"),
         .reason = question.at("reason"),
         .scopes = {Scope::Once},
         .timeout = m_record.policy->limits.approvalTimeout,
         .detail = question.at("detail")},
        m_lifetime.guard([this, call](const Answer& answer) {
            m_answers.push_front(answer);
            m_answers.resize(std::min(m_answers.size(), maxRememberedAnswers));
            const std::string words = answer.reason.empty() ? "" : " (" + answer.reason + ')';
            call.reply({{"approved", answer.status == ApprovalStatus::Approved},
                        {"id", answer.id},
                        {"reason",
                         (answer.by.empty() ? "no approval came" : "the user denied it") + words}});
        }));
}

void WardenLink::withdraw(const Call& call)
{
    const std::string action = call.params().at("action");
    const std::string name = call.params().at("name");
    m_services.approvals.withdraw(
        m_record.id, "the content changed", [&](const PendingApproval& approval) {
            return approval.action == action && approval.resourceName == name;
        });
}

void WardenLink::connect(const Call& call)
{
    const Json& target = call.params();
    m_services.egress.connect(
        {.subject = m_record.subject(),
         .projectKey = m_record.projectKey,
         .policy = m_record.policy,
         .denyOnAsk = m_record.spec.denyOnAsk,
         .host = target.at("host"),
         .port = target.at("port"),
         .process = target.at("process")},
        [call](Fd socket, const std::string& refusal, ResultStatus result) {
            if (socket)
                call.reply(Json::object(), std::move(socket));
            else
                call.reply({{"refusal", refusal}, {"blocked", result == ResultStatus::Denied}});
        });
}

} // namespace cordon
