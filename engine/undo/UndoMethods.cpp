#include "engine/undo/UndoMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/api/Parameters.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Snapshot.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/policy/RemoteRecord.h"
#include "engine/undo/ChangeJson.h"
#include "engine/undo/Fingerprints.h"
#include "engine/undo/Pending.h"
#include "engine/undo/Review.h"

#include <spdlog/spdlog.h>

namespace cordon {
namespace {

[[noreturn]] void refuse(const std::string& why)
{
    throw Error{ErrorCode::InvalidInput, why};
}

std::int64_t numberOf(const Json& params, const char* name)
{
    return isGiven(params, name) ? numberIn(params, name, 0, INT64_MAX - 1) : 0;
}

std::string sandboxOf(const Json& params)
{
    if (!isGiven(params, "sandbox") || !params.at("sandbox").is_string())
        refuse("sandbox must be a name or an id");
    return params.at("sandbox");
}

std::vector<Path> pathsOf(const Json& params)
{
    if (isGiven(params, "paths") && !params.at("paths").is_array())
        refuse("paths must be a list");
    std::vector<Path> paths;
    for (const Json& path : params.value("paths", Json{})) {
        const std::string text = path.is_string() ? path.get<std::string>() : "";
        if (!text.starts_with('/') || text.find('\0') != std::string::npos)
            refuse("each path must be absolute");
        paths.emplace_back(text);
    }
    return paths;
}

Json list(const Paths& paths, const Json& params)
{
    const UndoRecord record = findUndoRecord(paths, sandboxOf(params));
    if (isGiven(params, "path") && !params.at("path").is_string())
        refuse("path must be a root and a path of the listing, joined by a slash");
    const ChangePage page{static_cast<std::size_t>(numberOf(params, "offset")),
                          flagIn(params, "diffs"),
                          isGiven(params, "path") ? params.at("path").get<std::string>() : ""};
    const Fd lock = record.lock();
    return describeChanges(record, flagIn(params, "summary") ? std::nullopt : std::optional{page});
}

/// With "pending" null if they cannot be read, as when the workspace is gone.
Json pendingOf(const UndoRecord& record)
try {
    return describePending(record, Pending{record});
} catch (const Error&) {
    return {{"sandbox", record.subject.name},
            {"sandbox_id", record.subject.id},
            {"workspace", record.workspace.string()},
            {"started_at", formatTime(record.startedAt)},
            {"pending", nullptr}};
}

Json listPending(const Paths& paths)
{
    Json sandboxes = Json::array();
    for (const UndoRecord& record : listUndoRecords(paths)) {
        if (!hasPendingChanges(record))
            continue;
        const Fd lock = record.lock();
        sandboxes.push_back(pendingOf(record));
    }
    return {{"sandboxes", sandboxes}};
}

Json listRuns(const Paths& paths)
{
    constexpr std::size_t maxRuns = 500;
    std::vector<UndoRecord> records = listUndoRecords(paths);
    const bool more = records.size() > maxRuns;
    records.resize(std::min(records.size(), maxRuns));
    Json runs = Json::array();
    for (const UndoRecord& record : records) {
        runs.push_back({{"sandbox", record.subject.name},
                        {"sandbox_id", record.subject.id},
                        {"workspace", validUtf8(record.workspace.native())},
                        {"started_at", formatTime(record.startedAt)},
                        {"pending", hasPendingChanges(record)}});
    }
    return {{"runs", runs}, {"more", more}};
}

/// Where each share's history stood once event `seq` had happened.
std::vector<Point> pointsAt(const LogSource& source, const UndoRecord& record, std::int64_t seq)
{
    Snapshot log{source};
    if (const auto leaf = log.leaf(seq); !leaf || leaf->sandboxId != record.subject.id) {
        throw Error{ErrorCode::NotFound,
                    fmt::format("{0} has no event {1}; see `cordon audit list --sandbox {0}`",
                                record.subject.name, seq)};
    }
    std::vector<Point> points(record.roots.size());
    const EventFilter filter{.sandbox = record.subject.id,
                             .actions = {momentActions.begin(), momentActions.end()},
                             .before = seq + 1,
                             .newestFirst = true};
    log.forEach(filter, [&](const Logged& event) {
        // Passing over it would undo more than was asked.
        if (event.erasedBy != 0)
            refuse(
                fmt::format("event {} is erased, so that moment cannot be found", event.leaf.seq));
        const Json& input = event.json().at("input_params");
        const auto number = [&](const char* name) {
            return input.contains(name) && input.at(name).is_number_unsigned()
                       ? input.at(name).get<std::uint64_t>()
                       : 0;
        };
        if (event.leaf.action == "changes.undo" || event.leaf.action == "changes.apply") {
            for (Point& point : points)
                point.undo = std::max(point.undo, number("undo"));
        } else if (const std::uint64_t share = number("share"); share < points.size()) {
            points[share].step = std::max(points[share].step, number("step"));
        }
        return std::ranges::count(points, 0U, &Point::step) > 0;
    });
    return points;
}

UndoRequest requestOf(const LogSource& log, const UndoRecord& record, const Json& params)
{
    UndoRequest request{.paths = pathsOf(params), .redo = flagIn(params, "redo")};
    if (request.redo && (!request.paths.empty() || isGiven(params, "to")))
        refuse("a redo takes back the whole of the last undo: name no paths and no event");
    if (isGiven(params, "to"))
        request.points = pointsAt(log, record, numberOf(params, "to"));
    return request;
}

/// One call's work on a worker thread, and the events that it owes the log even if it then fails.
struct Job {
    Paths paths;
    LogSource logSource;
    Json params;
    UndoRecord record;
    Json result;
    std::vector<Event> events;
    std::shared_ptr<void> hold;

    /// What it writes is a guest's work, or may be.
    [[nodiscard]] NotedWriter asWriter() const
    {
        return {paths, record.subject.id + "/changes", record.roots};
    }

    void conclude(const UndoOutcome& outcome, Json input)
    {
        const bool applies = outcome.undo.applies;
        result = describeOutcome(record, outcome);
        for (const char* name : {applies ? "written" : "restored", "removed", "left"})
            input[name] = result.at(name);
        input["undo"] = outcome.undo.number;
        const bool whole = outcome.problems.empty();
        events.push_back({.subject = record.subject,
                          .source = Source::User,
                          .action = applies ? "changes.apply" : "changes.undo",
                          .resourceType = "workspace",
                          .resourceName = record.workspace,
                          .inputParams = dumpJson(input),
                          .result = whole ? ResultStatus::Success : ResultStatus::Failed,
                          .output = whole ? ""
                                          : validUtf8(outcome.problems.front().path.native() + ": "
                                                      + outcome.problems.front().why)});
        if (std::ranges::any_of(outcome.undo.swaps, [&](const Swap& swap) {
                return gitFolderOf(record.roots.at(swap.share), swap.path).has_value();
            }))
            renewGitFindings(record);
    }

    void finishInterrupted()
    {
        if (!hasInterruptedUndo(record))
            return;
        const NotedWriter writer = asWriter();
        conclude(finishUndo(record), {{"resumed", true}});
    }

    void undo()
    {
        const UndoRequest request = requestOf(logSource, record, params);
        finishInterrupted();
        const NotedWriter writer = asWriter();
        conclude(performUndo(record, request), {{"paths", params.value("paths", Json::array())},
                                                {"to", params.value("to", Json{})},
                                                {"redo", request.redo}});
    }

    void requireReviewed() const
    {
        if (!isReviewed(record))
            refuse(fmt::format("{0} did not run with --review, so its changes are on the host "
                               "already; `cordon undo {0}` takes them back",
                               record.subject.name));
    }

    void apply()
    {
        requireReviewed();
        const std::vector<Path> chosen = pathsOf(params);
        finishInterrupted();
        const NotedWriter writer = asWriter();
        conclude(carryOut(record, prepareApply(record, chosen)),
                 {{"paths", params.value("paths", Json::array())}});
    }

    void discard()
    {
        requireReviewed();
        finishInterrupted();
        const Json counts = pendingOf(record).at("pending");
        discardPendingChanges(record);
        result = {{"sandbox", record.subject.name}, {"discarded", counts}};
        events.push_back({.subject = record.subject,
                          .source = Source::User,
                          .action = "changes.discard",
                          .resourceType = "workspace",
                          .resourceName = record.workspace,
                          .inputParams = dumpJson({{"discarded", counts}})});
    }
};

/// Serves a method that changes something, with the sandbox held still.
struct Changer {
    Worker& worker;
    AuditLog& log;
    Paths paths;
    HoldSandbox hold;
    void (Job::*work)();

    void operator()(const Call& call) const
    {
        const auto job = std::make_shared<Job>();
        job->paths = paths;
        job->logSource = log.source();
        job->params = call.params();
        const auto begin = [self = *this, call, job] { self.start(call, job); };
        worker.run([job] { job->record = findUndoRecord(job->paths, sandboxOf(job->params)); },
                   [&log = log, call, begin](const Error* failure) {
                       if (failure != nullptr)
                           call.fail(*failure);
                       else
                           log.whenSettled([call, begin] { call.attempt(begin); });
                   });
    }

    void start(const Call& call, const std::shared_ptr<Job>& job) const
    {
        if (!log.writable())
            throw Error{ErrorCode::Storage, "nothing was changed: the audit log cannot be written"};
        job->hold = hold(job->record.subject.id, work != &Job::discard);
        worker.run(
            [job, work = work] {
                const Fd lock = job->record.lock();
                ((*job).*work)();
            },
            [job, call, &log = log](const Error* failure) {
                job->hold.reset();
                for (Event& event : job->events)
                    log.append(std::move(event));
                if (failure != nullptr)
                    call.fail(*failure);
                else
                    log.whenSettled([job, call] { call.reply(job->result); });
            });
    }
};

/// Before the engine serves anyone, so that no call and no sandbox meets half an undo.
void finishInterruptedUndos(const Paths& paths, AuditLog& log)
{
    for (const UndoRecord& record : listUndoRecords(paths)) {
        Job job{.paths = paths, .record = record};
        try {
            job.finishInterrupted();
        } catch (const std::exception& error) {
            spdlog::error("cannot finish an undo of {}: {}", record.subject.name, error.what());
        }
        for (Event& event : job.events)
            log.append(std::move(event));
    }
}

} // namespace

void addUndoMethods(ApiServer& server, Worker& worker, const Paths& paths, AuditLog& log,
                    const HoldSandbox& hold)
{
    finishInterruptedUndos(paths, log);
    server.add("changes.list", Role::Observer, [&worker, paths](const Call& call) {
        call.replyFrom(worker, [paths, params = call.params()] { return list(paths, params); });
    });
    server.add("changes.pending", Role::Observer, [&worker, paths](const Call& call) {
        call.replyFrom(worker, [paths] { return listPending(paths); });
    });
    server.add("changes.runs", Role::Observer, [&worker, paths](const Call& call) {
        call.replyFrom(worker, [paths] { return listRuns(paths); });
    });
    server.add("changes.undo", Role::Operator, Changer{worker, log, paths, hold, &Job::undo});
    server.add("changes.apply", Role::Operator, Changer{worker, log, paths, hold, &Job::apply});
    server.add("changes.discard", Role::Operator, Changer{worker, log, paths, hold, &Job::discard});
}

} // namespace cordon
