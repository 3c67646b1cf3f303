#include "engine/actions/PushReview.h"

#include "engine/actions/GitHistory.h"
#include "engine/base/Numbers.h"
#include "engine/base/OrNull.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxTracedRefs = 100;
constexpr std::size_t maxListedRefs = 100;
constexpr std::size_t maxRefsInSentence = 3;
constexpr std::size_t maxPathsInSentence = 2;
constexpr std::size_t maxOptionBytes = 200;
constexpr std::string_view branches = "refs/heads/";
constexpr std::string_view tags = "refs/tags/";

struct Traced {
    const RefUpdate* update;
    Course course;

    [[nodiscard]] bool deletes() const { return update->deletes(); }
    [[nodiscard]] bool isTag() const { return update->ref.starts_with(tags); }
    [[nodiscard]] bool movesTag() const { return isTag() && !update->creates() && !deletes(); }
    [[nodiscard]] bool rewrites() const { return !isTag() && course.rewrites.value_or(false); }
    [[nodiscard]] bool mayRewrite() const { return !isTag() && !deletes() && !course.rewrites; }
    [[nodiscard]] bool lacksPaths() const { return !deletes() && !course.pathsChecked; }
    [[nodiscard]] bool isRoutine() const
    {
        return !deletes() && !movesTag() && !rewrites() && !mayRewrite();
    }
};
using Refs = std::vector<Traced>;
using Paths = std::map<std::string, Protection>;

/// "push 3 commits to **main**", which "of **acme/shop**" may follow.
std::string deedOf(const Traced& ref)
{
    const std::string& full = ref.update->ref;
    const bool isBranch = full.starts_with(branches);
    const std::string name =
        emphasised(full.substr(isBranch ? branches.size() : (ref.isTag() ? tags.size() : 0)));
    const std::string named = (isBranch ? "branch " : (ref.isTag() ? "tag " : "ref ")) + name;
    const std::size_t count = ref.course.commits.value_or(0);
    const std::string commits = count == 0 ? "" : counted(count, "commit") + ' ';
    if (ref.deletes())
        return "delete the " + named;
    if (ref.movesTag())
        return "move the " + named;
    if (ref.update->creates())
        return count == 0 ? "create the " + named : "push " + commits + "to the new " + named;
    if (ref.course.commits == 0 && ref.rewrites())
        return "rewind " + name;
    return "push " + commits + "to " + (isBranch ? name : "the " + named);
}

std::string deedsOf(const Refs& refs, const std::string& repository)
{
    std::vector<std::string> deeds;
    if (refs.size() <= maxRefsInSentence) {
        std::ranges::transform(refs, std::back_inserter(deeds), deedOf);
        return listed(deeds) + " of " + emphasised(repository);
    }
    const auto count = [&refs](auto which) {
        return static_cast<std::size_t>(std::ranges::count_if(refs, which));
    };
    std::string words = "update " + counted(refs.size(), "ref") + " of " + emphasised(repository);
    if (const std::size_t deleted = count(&Traced::deletes))
        words += ", deleting " + std::to_string(deleted);
    if (const std::size_t moved = count(&Traced::movesTag))
        words += ", moving " + counted(moved, "tag");
    return words;
}

std::string sentenceOf(const Refs& refs, const Paths& paths, const std::string& repository)
{
    const bool rewrites = std::ranges::any_of(refs, &Traced::rewrites);
    std::string words = deedsOf(refs, repository) + (rewrites ? ", rewriting history" : "");
    std::vector<std::string> names;
    for (auto path = paths.begin(); path != paths.end() && names.size() < maxPathsInSentence;
         ++path)
        names.push_back(emphasised(path->first));
    if (paths.size() > names.size())
        names.push_back(counted(paths.size() - names.size(), "more protected file"));
    if (!names.empty())
        words += ", with changes to " + listed(names);
    if (!rewrites && std::ranges::any_of(refs, &Traced::mayRewrite))
        return words + " (Cordon could not check whether it rewrites history)";
    if (std::ranges::any_of(refs, &Traced::lacksPaths))
        return words + " (Cordon could not check which files it changes)";
    return words;
}

std::string refLines(const Traced& ref, bool withCommits)
{
    const RefUpdate& update = *ref.update;
    std::string text = printable(update.ref) + "\n  from "
                       + (update.creates() ? "nothing" : update.oldId) + "\n  to   "
                       + (ref.deletes() ? "nothing: it is deleted" : update.newId) + '\n';
    if (ref.rewrites())
        text += "  Commits that it has now would be dropped.\n";
    if (ref.mayRewrite())
        text += "  Not checked: whether commits that it has now would be dropped.\n";
    if (!ref.deletes() && !ref.course.commits)
        text += "  Not checked: how many commits it adds.\n";
    if (ref.lacksPaths())
        text += "  Not checked: whether it changes protected files.\n";
    if (!withCommits)
        return text;
    for (const std::string& subject : ref.course.subjects)
        text += "    " + subject + '\n';
    if (ref.course.commits > ref.course.subjects.size())
        text += "    and " + std::to_string(*ref.course.commits - ref.course.subjects.size())
                + " more\n";
    return text;
}

std::string detailOf(const Push& push, const Refs& refs, const Paths& paths)
{
    std::string text;
    for (std::size_t at = 0; at < std::min(refs.size(), maxListedRefs); ++at)
        text += refLines(refs[at], at < maxRefsInSentence);
    if (refs.size() > maxListedRefs)
        text += "and " + counted(refs.size() - maxListedRefs, "more ref") + '\n';
    if (!paths.empty())
        text += "\nProtected files that it changes:\n";
    for (const auto& [path, protection] : paths)
        text += "  " + printable(path) + " (" + nameOf(protection) + ")\n";
    if (!push.options.empty())
        text += "\nOptions for the server:\n";
    for (const std::string& option : push.options)
        text += "  " + printable(option.substr(0, maxOptionBytes))
                + (option.size() > maxOptionBytes ? "…\n" : "\n");
    return text + (push.isSigned ? "\nIt is signed. The signature was not checked.\n" : "");
}

Json paramsOf(const Push& push, const Refs& refs, const Paths& paths)
{
    Json params{{"ref_count", refs.size()}, {"signed", push.isSigned}, {"force", false}};
    if (std::ranges::any_of(refs,
                            [](const Traced& ref) { return ref.rewrites() || ref.movesTag(); }))
        params["force"] = true;
    else if (std::ranges::any_of(refs, &Traced::mayRewrite))
        params["force"] = nullptr;
    for (std::size_t at = 0; at < std::min(refs.size(), maxListedRefs); ++at) {
        const auto& [update, course] = refs[at];
        params["refs"].push_back({{"ref", validUtf8(update->ref)},
                                  {"old", update->oldId},
                                  {"new", update->newId},
                                  {"deletes", update->deletes()},
                                  {"commits", orNull(course.commits)}});
    }
    for (const auto& entry : paths)
        params["protected_paths"].push_back(validUtf8(entry.first));
    for (const std::string& option : push.options)
        params["options"].push_back(validUtf8(option.substr(0, maxOptionBytes)));
    return params;
}

} // namespace

Action reviewPush(const Push& push, const Endpoint& host, const std::string& repository,
                  const std::optional<std::vector<std::string>>& serverTips,
                  const PushEvidence& evidence)
{
    constexpr std::size_t maxPaths = 50;
    GitObjects objects{evidence.folders, push.packStart, push.updates.at(0).newId.size() / 2};
    const ProtectedPaths protectedPaths{evidence.locked, {}};
    Refs refs;
    Paths paths;
    std::size_t traced = 0;
    for (const RefUpdate& update : push.updates) {
        Course course{.rewrites = update.creates() ? std::optional{false} : std::nullopt};
        if (!update.deletes() && ++traced <= maxTracedRefs && objects.spend(0))
            course = traceUpdate(objects, update, serverTips, protectedPaths);
        if (paths.size() < maxPaths)
            paths.merge(course.protectedPaths);
        else if (!course.protectedPaths.empty())
            course.pathsChecked = false;
        refs.push_back({&update, std::move(course)});
    }
    // So that a long list cannot bury what loses work.
    std::ranges::stable_sort(refs, {}, &Traced::isRoutine);

    const std::string which =
        refs.size() == 1 ? validUtf8(push.updates.front().ref) : counted(refs.size(), "ref");
    const std::string where = host.host + '/' + validUtf8(repository.substr(0, 512));
    return {{.action = "git.push",
             .resourceType = "git_ref",
             .resourceName = where + ' ' + which,
             .summary = sentenceOf(refs, paths, repository),
             .reason = "a push changes a repository outside the sandbox",
             .detail = "To " + printable(where) + "\n\n" + detailOf(push, refs, paths),
             .host = host},
            paramsOf(push, refs, paths)};
}

} // namespace cordon
