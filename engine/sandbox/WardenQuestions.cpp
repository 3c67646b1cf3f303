#include "engine/sandbox/WardenQuestions.h"

#include "engine/approvals/Wording.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Snapshot.h"
#include "engine/base/Emphasis.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/network/Egress.h"
#include "engine/sandbox/WardenEvents.h"

namespace cordon {
namespace {

/// As many as a sandbox may have requests open, and some for its files.
constexpr std::size_t maxRememberedAnswers = 1280;

/// Newest first. Blocks.
std::vector<Answer> loggedAnswers(const LogSource& source, const std::string& sandboxId)
{
    std::vector<Answer> answers;
    const std::map<std::string, ApprovalStatus> statuses{
        {"approval.approve", ApprovalStatus::Approved},
        {"approval.deny", ApprovalStatus::Denied},
        {"approval.expire", ApprovalStatus::Expired}};
    EventFilter filter{.sandbox = sandboxId, .newestFirst = true};
    for (const auto& entry : statuses)
        filter.actions.push_back(entry.first);
    Snapshot{source}.forEach(filter, [&](const Logged& logged) {
        const Json& event = logged.json();
        if (const Json& params = event.at("input_params"); params.contains("id")) {
            answers.push_back(
                {.status = statuses.at(event.at("action")),
                 .id = params["id"],
                 .by = event.at("approval_by").is_string() ? event["approval_by"] : "",
                 .traceId = event.at("trace_id"),
                 .time = parseTime(event.at("approval_timestamp").get<std::string>())});
        }
        return answers.size() < maxRememberedAnswers;
    });
    return answers;
}

} // namespace

void WardenQuestions::ask(const Call& call)
{
    const Json& question = call.params();
    ApprovalRequest request{.subject = m_record.subject(),
                            .action = question.at("action"),
                            .resourceType = question.at("type"),
                            .resourceName = question.at("name"),
                            .reason = question.at("reason"),
                            .process = question.value("process", ""),
                            .scopes = {Scope::Once},
                            .timeout = m_record.policy->limits.approvalTimeout,
                            .detail = question.at("detail"),
                            .summary = question.value("summary", ""),
                            .ticket = question.value("ticket", std::uint64_t{})};
    if (!isWardensAction(request.action))
        throw Error{ErrorCode::Forbidden, "a warden may not ask for " + request.action};
    const std::string deed =
        request.summary.empty() ? request.action : plainSummary(request.summary);
    if (m_record.spec.denyOnAsk) {
        reply(call, {.reason = "--on-ask deny is set", .time = systemNow()}, deed);
        return;
    }
    if (question.contains("host")) {
        request.context = m_services.egress.contextOf(
            m_record.projectKey, parseEndpoint(question["host"].get<std::string>()),
            question.at("sent_bytes"));
    }
    m_services.approvals.ask(
        std::move(request),
        m_lifetime.guard([this, call, deed](const Answer& answer) { reply(call, answer, deed); }));
}

void WardenQuestions::reply(const Call& call, Answer answer, const std::string& deed)
{
    if (answer.id.empty())
        answer.id = "unasked-" + randomHex(4);
    const auto [why, advice] = wordsFor(answer);
    const std::string words = answer.reason.empty() ? "" : " (" + answer.reason + ')';
    call.reply(
        {{"approved", answer.status == ApprovalStatus::Approved},
         {"id", answer.id},
         {"reason", (answer.by.empty() ? "no approval came" : "the user denied it") + words},
         {"refusal",
          "Cordon refused to " + deed + ": " + why + ". "
              + (m_record.spec.denyOnAsk ? "If it is needed, ask the user to do it." : advice)}});
    m_answers.push_front(std::move(answer));
    m_answers.resize(std::min(m_answers.size(), maxRememberedAnswers));
}

void WardenQuestions::withdraw(const Call& call)
{
    const Json& which = call.params();
    if (const std::uint64_t ticket = which.value("ticket", std::uint64_t{}); ticket != 0) {
        m_services.approvals.withdraw(m_record.id, "the agent stopped waiting",
                                      [ticket](const PendingApproval& approval) {
                                          return approval.request.ticket == ticket;
                                      });
        return;
    }
    const std::string action = which.at("action");
    const std::string name = which.at("name");
    m_services.approvals.withdraw(
        m_record.id, "the content changed", [&](const PendingApproval& approval) {
            return approval.action == action && approval.resourceName == name;
        });
}

void WardenQuestions::recall(const Json& events, Callback then)
{
    const auto namesAnUnknown = [this](const Json& event) {
        return event.contains("approval")
               && std::ranges::count(m_answers, event["approval"].get<std::string>(), &Answer::id)
                      == 0;
    };
    if (std::none_of(events.begin(), events.end(), namesAnUnknown)
        || std::exchange(m_recalled, true)) {
        then();
        return;
    }
    const auto logged = std::make_shared<std::vector<Answer>>();
    m_services.worker.run([logged, source = m_services.audit.source(),
                           id = m_record.id] { *logged = loggedAnswers(source, id); },
                          // If the log cannot be read, the events are still recorded.
                          m_lifetime.guard([this, logged, then = std::move(then)](const Error*) {
                              m_answers.insert(m_answers.end(), logged->begin(), logged->end());
                              then();
                          }));
}

void WardenQuestions::addApproval(Event& event, const std::string& approval) const
{
    const auto answer = std::ranges::find(m_answers, approval, &Answer::id);
    if (answer == m_answers.end())
        return;
    event.approvalStatus = answer->status;
    event.approvalBy = answer->by;
    event.approvalTime = answer->time;
    event.traceId = answer->traceId;
}

} // namespace cordon
