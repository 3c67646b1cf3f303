#include "engine/sandbox/BrokerJob.h"

#include "engine/approvals/Wording.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Text.h"

namespace cordon {
namespace {

constexpr std::size_t maxProcessBytes = 1024;
/// Above the numbers that a warden gives its own questions.
constexpr std::uint64_t firstTicket = std::uint64_t{1} << 62;

} // namespace

Broker::Broker(SandboxServices& services, const SandboxRecord& record, Handlers handlers)
    : m_services{services}, m_record{record}, m_handlers{std::move(handlers)}
{
}

Broker::~Broker()
{
    for (const auto& entry : m_jobs)
        entry.second->recordCutShort();
}

const std::map<std::string, Broker::Maker>& Broker::makers()
{
    static const std::map<std::string, Maker> byMethod{{"browser.open", makeBrowserJob},
                                                       {"git.sign", makeSigningJob},
                                                       {"ssh.git", makeGitJob},
                                                       {"ssh.keys", makeAgentJob},
                                                       {"ssh.sign", makeAgentJob}};
    return byMethod;
}

bool Broker::serves(const std::string& method)
{
    return method == "broker.cancel" || makers().contains(method);
}

void Broker::serve(const Call& call)
{
    const std::string id = call.params().at("id");
    const std::string& method = call.method();
    if (method == "broker.cancel") {
        if (const auto job = m_jobs.find(id); job != m_jobs.end())
            job->second->cancel();
        call.reply();
        return;
    }
    if (m_jobs.size() >= maxJobs || m_jobs.contains(id))
        throw Error{ErrorCode::Unavailable, "too many requests of this sandbox are open"};
    m_jobs.emplace(id, makers().at(method)(*this, call)).first->second->start();
}

Broker::Job::Job(Broker& broker, const Call& call)
    : m_broker{broker}, m_call{call}, m_id{call.params().at("id")},
      m_process{
          validUtf8(call.params().at("process").get<std::string>().substr(0, maxProcessBytes))},
      m_event{.subject = broker.m_record.subject(), .source = Source::Agent},
      m_params{{"process", m_process}, {"reported_by_guest", Json::array({"process"})}},
      m_ticket{firstTicket + ++broker.m_jobCount}
{
}

void Broker::Job::start()
{
    step([this] { begin(); })();
}

void Broker::Job::cancel()
{
    Approvals& approvals = m_broker.m_services.approvals;
    approvals.withdraw(
        m_event.subject.id, "the agent stopped waiting",
        [this](const PendingApproval& each) { return each.request.ticket == m_ticket; });
    recordCutShort();
    finish({{"refusal", "It was withdrawn."}});
}

void Broker::Job::ask(ApprovalRequest request, const std::function<void(const Answer&)>& onAnswer)
{
    SandboxServices& services = m_broker.m_services;
    auto answered = step([this, onAnswer](const Answer& answer) {
        noteApproval(answer);
        onAnswer(answer);
    });
    if (m_broker.m_record.spec.denyOnAsk) {
        services.loop.post([answered]() mutable {
            answered(Answer{.reason = "--on-ask deny is set", .time = systemNow()});
        });
        return;
    }
    request.subject = m_event.subject;
    request.resourceType = m_event.resourceType;
    request.resourceName = m_event.resourceName;
    request.process = m_process;
    request.scopes = {Scope::Once};
    request.timeout = policy().limits.approvalTimeout;
    request.ticket = m_ticket;
    services.approvals.ask(std::move(request), std::move(answered));
}

void Broker::Job::noteApproval(const Answer& answer)
{
    m_event.approvalStatus = answer.status;
    m_event.approvalBy = answer.by;
    m_event.approvalTime = answer.time;
    m_event.traceId = answer.traceId;
}

void Broker::Job::record(ResultStatus result, const std::string& output)
{
    if (m_event.action.empty())
        return;
    m_event.result = result;
    m_event.output = validUtf8(output);
    m_event.inputParams = dumpJson(m_params);
    m_broker.m_services.audit.append(m_event);
}

void Broker::Job::finish(const Json& result)
{
    m_call.reply(result);
    m_broker.m_jobs.erase(std::string{m_id});
}

void Broker::Job::refuse(const std::string& words, Violation violation)
{
    m_event.violation = violation;
    record(ResultStatus::Denied, words);
    finish({{"refusal", words}});
}

void Broker::Job::refuseUnapproved(const std::string& deed, const Answer& answer,
                                   Violation violation)
{
    const auto [why, advice] = wordsFor(answer);
    refuse("Cordon refused to " + deed + ": " + why + ". "
               + (m_broker.m_record.spec.denyOnAsk ? "If it is needed, ask the user to do it."
                                                   : advice),
           violation);
}

void Broker::Job::fail(const std::string& why)
{
    const std::string words = "Cordon could not " + deed() + ": " + why + '.';
    record(ResultStatus::Failed, words);
    finish({{"refusal", words}});
}

std::string Broker::Job::bytesOf(const char* parameter) const
{
    return fromHex(m_call.params().at(parameter).get<std::string>());
}

} // namespace cordon
