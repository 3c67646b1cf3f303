#include "app/cli/ChangeCommands.h"

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <iostream>

namespace cordon::cli {
namespace {

constexpr const char* incompleteWarning =
    "some changes could not be noted, so they are neither listed nor undone";

std::string shownPath(const Path& path, const Json& result)
{
    const Path workspace = textOf(result, "workspace");
    return isWithin(path, workspace) ? path.lexically_relative(workspace) : path;
}

/// Empty if all are zero.
std::string wordsFor(const Json& counts)
{
    std::vector<std::string> words;
    for (const char* kind : {"created", "changed", "deleted", "renamed", "flagged"}) {
        if (counts.at(kind) != 0)
            words.push_back(dumpJson(counts.at(kind)) + ' ' + kind);
    }
    if (counts.at("git") != 0)
        words.push_back(dumpJson(counts.at("git")) + " of git's own files");
    return join(words, ", ");
}

std::string headline(const Json& change, const Json& result)
{
    const auto named = [&](const char* name) {
        return shownPath(Path{textOf(change, "root")} / textOf(change, name), result)
               + (change.at("type") == "folder" ? "/" : "");
    };
    std::string line = textOf(change, "change") + "  ";
    if (!change.at("from").is_null())
        line += named("from") + " => ";
    line += named("path");
    if (change.at("type") == "link")
        line += " -> " + textOf(change, "target");

    std::vector<std::string> remarks;
    const std::string oldMode = textOf(change, "old_mode");
    const std::string mode = textOf(change, "mode");
    if (!result.at("pending").is_null())
        remarks.emplace_back(change.at("pending") == true ? "pending" : "applied");
    if (!change.at("flag").is_null())
        remarks.push_back(textOf(change, "flag"));
    if (!oldMode.empty() && !mode.empty() && oldMode != mode)
        remarks.push_back("mode " + oldMode + " to " + mode);
    if (!change.at("note").is_null())
        remarks.push_back(textOf(change, "note"));
    if (change.at("edited_since") == true)
        remarks.emplace_back("edited outside the sandbox since");
    if (change.at("kept") == false)
        remarks.emplace_back("not kept, so it cannot be undone");
    return (change.at("flag").is_null() ? "  " : "! ") + line
           + (remarks.empty() ? "" : "  (" + join(remarks, "; ") + ')');
}

/// Indented, so that no file's content can pass for an entry of the list.
void printDiff(const std::string& diff)
{
    for (const std::string& line : split(diff, '\n')) {
        std::cout << "    ";
        for (std::size_t start = 0; start <= line.size();) {
            const std::size_t tab = std::min(line.find('\t', start), line.size());
            std::cout << printable(line.substr(start, tab - start))
                      << (tab < line.size() ? '\t' : '\n');
            start = tab + 1;
        }
    }
}

void printSmuggled(const Json& result, bool asJson)
{
    for (const Json& found : result.at("smuggled")) {
        if (asJson) {
            printJson({{"change", "in_git"},
                       {"root", result.at("workspace")},
                       {"path", found.at("path")},
                       {"where", found.at("where")},
                       {"pending", found.at("pending")},
                       {"flag", "protected file"}});
        } else {
            printLine("! in git   " + textOf(found, "path")
                      + (found.at("pending") == true ? "  (pending; " : "  (")
                      + "protected file, changed in " + textOf(found, "where")
                      + " but not in the working tree)");
        }
    }
}

int listChanges(const Arguments& arguments)
{
    const bool asJson = arguments.has("--json");
    Client engine = connectToEngine();
    Json params{{"sandbox", arguments.value("NAME")}, {"diffs", !arguments.has("--stat")}};
    Json result;
    std::size_t listed = 0;
    do {
        params["offset"] = listed;
        result = engine.call("changes.list", params);
        params["sandbox"] = result.at("sandbox_id");
        if (listed == 0)
            printSmuggled(result, asJson);
        for (const Json& change : result.at("changes")) {
            ++listed;
            if (asJson) {
                printJson(change);
            } else {
                printLine(headline(change, result));
                printDiff(textOf(change, "diff"));
            }
        }
    } while (result.at("more") == true);

    std::cout.flush();
    const Json& gitFiles = result.at("counts").at("git");
    if (gitFiles != 0)
        say(dumpJson(gitFiles) + " of git's own files changed" + (listed > 0 ? " too" : ""));
    if (!sayPending(result) && gitFiles == 0 && listed == 0)
        say(textOf(result, "sandbox") + " has no changes");
    if (!result.at("git_problem").is_null())
        say("git's index and commits were not checked: "
            + printable(textOf(result, "git_problem")));
    if (result.at("complete") == false)
        say(incompleteWarning);
    return 0;
}

std::uint64_t eventNumber(const std::string& typed)
{
    const auto number = wholeNumber<std::uint64_t>(typed);
    if (!number)
        throw Error{ErrorCode::InvalidInput,
                    "--to takes an event's number, as `cordon audit list` shows it"};
    return *number;
}

void reportProblems(const Json& result, const char* cannot)
{
    for (const Json& problem : result.at("problems")) {
        say((problem.at("kind") == "conflict" ? "conflict: " : cannot)
            + printable(shownPath(textOf(problem, "path"), result) + ": "
                        + textOf(problem, "reason")));
    }
}

Json withPaths(const Arguments& arguments)
{
    Json params{{"sandbox", arguments.value("NAME")}};
    for (const std::string& path : arguments.all("PATH"))
        params["paths"].push_back(absolutePath(path));
    return params;
}

void reportUndo(const Json& result, bool redo)
{
    reportProblems(result, "cannot restore ");
    std::string line = "restored " + dumpJson(result.at("restored")) + ", removed "
                       + dumpJson(result.at("removed"));
    if (result.at("left") != 0)
        line += ", left " + dumpJson(result.at("left")) + " untouched";
    const bool acted = result.at("restored") != 0 || result.at("removed") != 0;
    if (acted && !redo)
        line += "; `cordon undo " + textOf(result, "sandbox") + " --redo` takes this back";
    if (!acted && result.at("left") == 0)
        line = redo ? "there is no undo to take back"
               : result.at("review") == false
                   ? "there is nothing to undo"
                   : "there is nothing to undo on the host; `cordon discard "
                         + textOf(result, "sandbox") + "` drops what is pending";
    say(line);
    if (result.at("complete") == false)
        say(incompleteWarning);
}

int undo(const Arguments& arguments)
{
    Json params = withPaths(arguments);
    params["redo"] = arguments.has("--redo");
    if (arguments.has("--to"))
        params["to"] = eventNumber(arguments.value("--to"));
    const Json result = connectToEngine().call("changes.undo", params);
    if (arguments.has("--json"))
        printJson(result);
    else
        reportUndo(result, arguments.has("--redo"));
    return result.at("left") == 0 && result.at("complete") == true ? 0 : 1;
}

int apply(const Arguments& arguments)
{
    const Json result = connectToEngine().call("changes.apply", withPaths(arguments));
    const int status = result.at("left") == 0 ? 0 : 1;
    if (arguments.has("--json")) {
        printJson(result);
        return status;
    }
    reportProblems(result, "cannot apply ");
    const std::string name = printable(arguments.value("NAME"));
    if (result.at("written") != 0 || result.at("removed") != 0)
        say("wrote " + dumpJson(result.at("written")) + ", removed "
            + dumpJson(result.at("removed")) + "; `cordon undo " + name + "` takes this back");
    else
        say(status == 0 ? "there is nothing to apply" : "nothing was applied");
    if (status != 0 || arguments.has("PATH"))
        sayPending(connectToEngine().call("changes.list", {{"sandbox", name}, {"summary", true}}));
    return status;
}

int discard(const Arguments& arguments)
{
    const Json result =
        connectToEngine().call("changes.discard", {{"sandbox", arguments.value("NAME")}});
    const Json& counts = result.at("discarded");
    if (arguments.has("--json"))
        printJson(result);
    else if (counts.is_null())
        say("discarded what was pending");
    else
        say(wordsFor(counts).empty() ? "nothing was pending" : "discarded: " + wordsFor(counts));
    return 0;
}

int listPending(const Arguments& arguments)
{
    const Json result = connectToEngine().call("changes.pending", Json::object());
    const auto rowOf = [](const Json& sandbox) -> std::vector<std::string> {
        const Json& counts = sandbox.at("pending");
        return {textOf(sandbox, "sandbox"), textOf(sandbox, "workspace"),
                counts.is_null() ? "cannot be read" : wordsFor(counts)};
    };
    printListing(arguments, result.at("sandboxes"), {"NAME", "WORKSPACE", "PENDING"}, rowOf,
                 "no changes are pending");
    return 0;
}

} // namespace

bool sayPending(const Json& summary)
{
    const std::string counts = summary.at("pending").is_null() ? "" : wordsFor(summary["pending"]);
    const std::string name = textOf(summary, "sandbox");
    if (!counts.empty())
        say("pending, not on the host: " + counts + "\n  `cordon changes " + name
            + "` shows them; then `cordon apply " + name + " [PATH...]` or `cordon discard " + name
            + '`');
    return !counts.empty();
}

void addChangeCommands(Commands& commands)
{
    using Kind = Parameter::Kind;
    commands.push_back({"changes",
                        "List what a sandbox changed, with diffs; flagged files first",
                        {sandboxName, {"--stat", Kind::Flag, "Leave the diffs out"}, jsonFlag},
                        listChanges});
    commands.push_back(
        {"undo",
         "Restore what a sandbox changed, but never over an edit made since",
         {sandboxName,
          {"PATH", Kind::Repeated, "Only these files and folders"},
          {"--to", Kind::Optional, "The state just after this event, not at the start", "SEQ"},
          {"--redo", Kind::Flag, "Take the last undo back"},
          jsonFlag},
         undo});
    commands.push_back({"pending",
                        "List the reviewed runs whose changes wait for apply or discard",
                        {jsonFlag},
                        listPending});
    commands.push_back(
        {"apply",
         "Write a reviewed run's changes to the host, but never over an edit made since",
         {sandboxName,
          {"PATH", Kind::Repeated, "Only these files and folders; .git for its commits"},
          jsonFlag},
         apply});
    commands.push_back({"discard",
                        "Drop all of a reviewed run's pending changes, for good",
                        {sandboxName, jsonFlag},
                        discard});
}

} // namespace cordon::cli
