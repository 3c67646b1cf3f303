#include "engine/undo/UndoMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Queries.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/undo/Changes.h"
#include "engine/undo/Fingerprints.h"

#include <spdlog/spdlog.h>

#include <array>

namespace cordon {
namespace {

constexpr std::size_t maxPageBytes = 1 << 20;
constexpr std::array kindNames{"created", "changed", "deleted", "renamed"};

[[noreturn]] void refuse(const std::string& why)
{
    throw Error{ErrorCode::InvalidInput, why};
}

bool has(const Json& params, const char* name)
{
    return params.contains(name) && !params.at(name).is_null();
}

bool flagOf(const Json& params, const char* name)
{
    if (has(params, name) && !params.at(name).is_boolean())
        refuse(std::string{name} + " must be true or false");
    return has(params, name) && params.at(name).get<bool>();
}

std::int64_t numberOf(const Json& params, const char* name)
{
    if (!has(params, name))
        return 0;
    const Json& given = params.at(name);
    if (!given.is_number_unsigned() || given.get<std::uint64_t>() >= INT64_MAX)
        refuse(std::string{name} + " must be a whole number");
    return given.get<std::int64_t>();
}

std::string sandboxOf(const Json& params)
{
    if (!has(params, "sandbox") || !params.at("sandbox").is_string())
        refuse("sandbox must be a name or an id");
    return params.at("sandbox");
}

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json{} : Json(validUtf8(text));
}

Json modeOf(const FileState& state)
{
    return state.exists() ? Json(fmt::format("{:03o}", state.mode & ALLPERMS)) : Json{};
}

std::string typeOf(const FileState& state)
{
    if (state.isFile() || state.isFolder())
        return state.isFile() ? "file" : "folder";
    return S_ISLNK(state.mode) ? "link" : "special";
}

Json describe(const UndoRecord& record, const Change& change, const ChangeDetail& detail)
{
    const FileState& state = change.after.exists() ? change.after : change.before.state;
    return {{"change", kindNames.at(static_cast<std::size_t>(change.kind))},
            {"root", validUtf8(record.roots.at(change.share).native())},
            {"path", change.path.empty() ? "." : validUtf8(change.path)},
            {"from", textOrNull(change.from)},
            {"type", typeOf(state)},
            {"bytes", state.isFile() ? state.size : 0},
            {"old_mode", modeOf(change.before.state)},
            {"mode", modeOf(change.after)},
            {"target", textOrNull(state.target)},
            {"flag", textOrNull(change.flag)},
            {"kept", wasKept(change)},
            {"edited_since", detail.editedSince},
            {"diff", textOrNull(detail.diff)},
            {"note", textOrNull(detail.note)}};
}

Json summarize(const UndoRecord& record, const Changes& changes)
{
    const auto& all = changes.all();
    Json counts{
        {"git", changes.gitFiles()},
        {"flagged", std::ranges::count_if(all, [](auto& one) { return !one.flag.empty(); })},
        {"not_kept", std::ranges::count_if(all, std::not_fn(wasKept))}};
    for (std::size_t kind = 0; kind < kindNames.size(); ++kind)
        counts[kindNames.at(kind)] =
            std::ranges::count(all, static_cast<Change::Kind>(kind), &Change::kind);
    const GitFindings findings = gitFindingsOf(record);
    Json smuggled = Json::array();
    for (const auto& [path, where] : findings.smuggled)
        smuggled.push_back({{"path", validUtf8(path)}, {"where", validUtf8(where)}});
    return {{"sandbox", record.subject.name},
            {"sandbox_id", record.subject.id},
            {"workspace", record.workspace.string()},
            {"counts", counts},
            {"smuggled", smuggled},
            {"git_problem", textOrNull(findings.problem)},
            {"complete", changes.complete()}};
}

Json list(const Paths& paths, const Json& params)
{
    const UndoRecord record = findUndoRecord(paths, sandboxOf(params));
    const Fd lock = record.lock();
    const Changes changes{record};
    Json result = summarize(record, changes);
    if (flagOf(params, "summary"))
        return result;
    const bool withDiffs = flagOf(params, "diffs");
    Json page = Json::array();
    auto next = static_cast<std::size_t>(numberOf(params, "offset"));
    for (std::size_t bytes = 0; next < changes.all().size() && bytes < maxPageBytes; ++next) {
        const Change& change = changes.all()[next];
        page.push_back(describe(record, change, changes.detailOf(change, withDiffs)));
        bytes += dumpJson(page.back()).size();
    }
    result["changes"] = std::move(page);
    result["more"] = next < changes.all().size();
    return result;
}

/// Where each share's history stood once event `seq` had happened.
std::vector<Point> pointsAt(const Paths& paths, const UndoRecord& record, std::int64_t seq)
{
    EventFilter filter{.sandbox = record.subject.id, .before = seq + 1, .newestFirst = true};
    EventPage page = listEvents(paths, filter);
    if (page.events.empty() || page.events.front().seq != seq) {
        throw Error{ErrorCode::NotFound,
                    fmt::format("{0} has no event {1}; see `cordon audit list --sandbox {0}`",
                                record.subject.name, seq)};
    }
    std::vector<Point> points(record.roots.size());
    while (!page.events.empty() && std::ranges::count(points, 0U, &Point::step) > 0) {
        for (const EventPage::Entry& entry : page.events) {
            const Json event = parseJson(entry.payload);
            const Json& input = event.at("input_params");
            const auto number = [&](const char* name) {
                return input.contains(name) && input.at(name).is_number_unsigned()
                           ? input.at(name).get<std::uint64_t>()
                           : 0;
            };
            if (event.at("action") == "changes.undo") {
                for (Point& point : points)
                    point.undo = std::max(point.undo, number("undo"));
            } else if (const std::uint64_t share = number("share"); share < points.size()) {
                points[share].step = std::max(points[share].step, number("step"));
            }
        }
        filter.before = page.events.back().seq;
        page = listEvents(paths, filter);
    }
    return points;
}

UndoRequest requestOf(const Paths& paths, const UndoRecord& record, const Json& params)
{
    UndoRequest request{.redo = flagOf(params, "redo")};
    if (has(params, "paths") && !params.at("paths").is_array())
        refuse("paths must be a list");
    for (const Json& path : params.value("paths", Json{})) {
        const std::string text = path.is_string() ? path.get<std::string>() : "";
        if (!text.starts_with('/') || text.find('\0') != std::string::npos)
            refuse("each path must be absolute");
        request.paths.emplace_back(text);
    }
    if (request.redo && (!request.paths.empty() || has(params, "to")))
        refuse("a redo takes back the whole of the last undo: name no paths and no event");
    if (has(params, "to"))
        request.points = pointsAt(paths, record, numberOf(params, "to"));
    return request;
}

Json describe(const UndoRecord& record, const UndoOutcome& outcome)
{
    const auto removed = std::ranges::count_if(
        outcome.undo.swaps, [](const Swap& swap) { return !swap.after.exists(); });
    Json problems = Json::array();
    std::size_t bytes = 0;
    for (auto left = outcome.problems.begin();
         left != outcome.problems.end() && bytes < maxPageBytes; ++left) {
        problems.push_back({{"path", validUtf8(left->path.native())},
                            {"kind", std::array{"conflict", "not_kept", "failed"}.at(
                                         static_cast<std::size_t>(left->kind))},
                            {"reason", validUtf8(left->why)}});
        bytes += dumpJson(problems.back()).size();
    }
    return {{"sandbox", record.subject.name},
            {"workspace", record.workspace.string()},
            {"restored", std::ssize(outcome.undo.swaps) - removed},
            {"removed", removed},
            {"left", outcome.problems.size()},
            {"problems", problems},
            {"complete", outcome.complete}};
}

/// One call's work on a worker thread, and the events that it owes the log even if it then fails.
struct Job {
    Paths paths;
    Json params;
    UndoRecord record;
    Json result;
    std::vector<Event> events;

    void conclude(const UndoOutcome& outcome, Json input)
    {
        result = describe(record, outcome);
        for (const char* name : {"restored", "removed", "left"})
            input[name] = result.at(name);
        input["undo"] = outcome.undo.number;
        const bool whole = outcome.problems.empty();
        events.push_back({.subject = record.subject,
                          .source = Source::User,
                          .action = "changes.undo",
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
        if (hasInterruptedUndo(record))
            conclude(finishUndo(record), {{"resumed", true}});
    }

    void undo()
    {
        const Fd lock = record.lock();
        const UndoRequest request = requestOf(paths, record, params);
        finishInterrupted();
        conclude(performUndo(record, request), {{"paths", params.value("paths", Json::array())},
                                                {"to", params.value("to", Json{})},
                                                {"redo", request.redo}});
    }
};

void startUndo(const Call& call, const std::shared_ptr<Job>& job, Worker& worker, AuditLog& log)
{
    if (!log.writable())
        throw Error{ErrorCode::Storage, "nothing was undone: the audit log cannot be written"};
    worker.run([job] { job->undo(); },
               [job, call, &log](const Error* failure) {
                   for (Event& event : job->events)
                       log.append(std::move(event));
                   if (failure != nullptr)
                       call.fail(*failure);
                   else
                       log.whenSettled([job, call] { call.reply(job->result); });
               });
}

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
                    std::function<bool(const std::string& sandboxId)> isRunning)
{
    finishInterruptedUndos(paths, log);
    server.add("changes.list", Role::Observer, [&worker, paths](const Call& call) {
        call.replyFrom(worker, [paths, params = call.params()] { return list(paths, params); });
    });
    const auto undo = [&worker, &log, paths, isRunning = std::move(isRunning)](const Call& call) {
        const auto job = std::make_shared<Job>();
        job->paths = paths;
        job->params = call.params();
        const auto start = [&worker, &log, isRunning, call, job] {
            if (isRunning(job->record.subject.id)) {
                throw Error{
                    ErrorCode::Conflict,
                    fmt::format("{0} is running; first `cordon pause {0}` or `cordon stop {0}`",
                                job->record.subject.name)};
            }
            startUndo(call, job, worker, log);
        };
        worker.run([job] { job->record = findUndoRecord(job->paths, sandboxOf(job->params)); },
                   [&log, call, start](const Error* failure) {
                       if (failure != nullptr)
                           call.fail(*failure);
                       else
                           log.whenSettled([call, start] { call.attempt(start); });
                   });
    };
    server.add("changes.undo", Role::Operator, undo);
}

} // namespace cordon
