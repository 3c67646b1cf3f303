#include "engine/approvals/Abandoned.h"

#include "engine/approvals/ApprovalEvents.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/EventJson.h"
#include "engine/audit/Queries.h"
#include "engine/base/Json.h"

#include <spdlog/spdlog.h>

#include <set>

namespace cordon {
namespace {

void forEachEvent(const Paths& paths, EventFilter filter,
                  const std::function<void(const Json&)>& visit)
{
    for (bool more = true; more;) {
        const EventPage page = listEvents(paths, filter);
        for (const EventPage::Entry& entry : page.events) {
            visit(parseJson(entry.payload));
            filter.after = entry.seq;
        }
        more = page.more;
    }
}

PendingApproval promptOf(const Json& request)
{
    const Json& params = request.at("input_params");
    return {.id = params.at("id"),
            .action = params.at("action"),
            .resourceName = request.at("resource").at("name"),
            .request = {.subject = subjectOf(request),
                        .resourceType = request.at("resource").at("type")},
            .requestHash = params.at("request_hash"),
            .traceId = request.at("trace_id")};
}

} // namespace

void expireAbandonedRequests(AuditLog& log)
try {
    const Paths& paths = log.paths();
    const EventPage starts =
        listEvents(paths, {.action = "engine.start", .newestFirst = true, .limit = 1});
    const std::int64_t start = starts.events.empty() ? 0 : starts.events.front().seq;

    std::set<std::string> ended;
    for (const char* action : {"approval.approve", "approval.deny", "approval.expire"}) {
        forEachEvent(paths, {.action = action, .after = start}, [&](const Json& event) {
            ended.insert(event.at("trace_id").get<std::string>());
        });
    }
    const Answer expiry{.status = ApprovalStatus::Expired,
                        .reason = "the engine ended without an answer",
                        .time = log.now()};
    forEachEvent(paths, {.action = "approval.request", .after = start}, [&](const Json& event) {
        if (!ended.contains(event.at("trace_id").get<std::string>()))
            log.append(endEvent(promptOf(event), expiry, nullptr));
    });
} catch (const std::exception& error) {
    // The engine must still start on a damaged log, for `audit verify` to name the damage.
    spdlog::error("cannot look for unanswered requests: {}", error.what());
}

} // namespace cordon
