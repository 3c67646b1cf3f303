#include "engine/undo/ChangeJson.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/undo/Fingerprints.h"
#include "engine/undo/Pending.h"
#include "engine/undo/Review.h"

#include <fmt/core.h>

#include <array>

namespace cordon {
namespace {

constexpr std::size_t maxPageBytes = 1 << 20;
constexpr std::array kindNames{"created", "changed", "deleted", "renamed"};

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
            {"pending", change.pending},
            {"kept", wasKept(change)},
            {"edited_since", detail.editedSince},
            {"diff", textOrNull(detail.diff)},
            {"note", textOrNull(detail.note)}};
}

Json countsOf(const std::vector<Change>& all, std::size_t gitFiles)
{
    Json counts{
        {"git", gitFiles},
        {"flagged", std::ranges::count_if(all, [](auto& one) { return !one.flag.empty(); })},
        {"not_kept", std::ranges::count_if(all, std::not_fn(wasKept))}};
    for (std::size_t kind = 0; kind < kindNames.size(); ++kind)
        counts[kindNames.at(kind)] =
            std::ranges::count(all, static_cast<Change::Kind>(kind), &Change::kind);
    return counts;
}

Json summarize(const UndoRecord& record, const Pending& pending, const std::vector<Change>& waiting)
{
    return {{"sandbox", record.subject.name},
            {"sandbox_id", record.subject.id},
            {"workspace", record.workspace.string()},
            {"pending", isReviewed(record) ? countsOf(waiting, pending.gitFiles()) : Json{}}};
}

void addFindings(Json& result, const GitFindings& findings, bool pending)
{
    for (const auto& [path, where] : findings.smuggled) {
        result["smuggled"].push_back(
            {{"path", validUtf8(path)}, {"where", validUtf8(where)}, {"pending", pending}});
    }
    if (!findings.problem.empty())
        result["git_problem"] = validUtf8(findings.problem);
}

} // namespace

Json describePending(const UndoRecord& record, const Pending& pending)
{
    Json result = summarize(record, pending, pending.changes());
    result["started_at"] = formatTime(record.startedAt);
    return result;
}

Json describeChanges(const UndoRecord& record, const std::optional<ChangePage>& page)
{
    const Changes made{record};
    const Pending pending{record};
    const std::vector<Change> waiting = pending.changes();
    Json result = summarize(record, pending, waiting);
    result.update({{"counts", countsOf(made.all(), made.gitFiles())},
                   {"smuggled", Json::array()},
                   {"git_problem", nullptr},
                   {"complete", made.complete()}});
    addFindings(result, findPendingSmuggled(record, pending), true);
    if (!isReviewed(record) || made.gitFiles() > 0)
        addFindings(result, gitFindingsOf(record), false);
    if (!page)
        return result;

    Json& listed = result["changes"] = Json::array();
    const std::size_t count = waiting.size() + made.all().size();
    std::size_t next = page->offset;
    for (std::size_t bytes = 0; next < count && bytes < maxPageBytes; ++next) {
        const Change& change =
            next < waiting.size() ? waiting[next] : made.all()[next - waiting.size()];
        const Path& root = record.roots.at(change.share);
        if (!page->path.empty()
            && page->path != validUtf8((root / (change.path.empty() ? "." : change.path)).native()))
            continue;
        listed.push_back(describe(record, change,
                                  change.pending ? pending.detailOf(change, page->withDiffs)
                                                 : made.detailOf(change, page->withDiffs)));
        bytes += dumpJson(listed.back()).size();
    }
    result["more"] = next < count;
    return result;
}

Json describeOutcome(const UndoRecord& record, const UndoOutcome& outcome)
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
    return {
        {"sandbox", record.subject.name},
        {"workspace", record.workspace.string()},
        {outcome.undo.applies ? "written" : "restored", std::ssize(outcome.undo.swaps) - removed},
        {"removed", removed},
        {"left", outcome.problems.size()},
        {"problems", problems},
        {"review", isReviewed(record)},
        {"complete", outcome.complete}};
}

} // namespace cordon
