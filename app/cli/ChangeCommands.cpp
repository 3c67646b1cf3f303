#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <charconv>
#include <iostream>

namespace cordon::cli {
namespace {

constexpr const char* incompleteWarning =
    "some changes could not be noted, so they are neither listed nor undone";

/// Empty for null.
std::string textOf(const Json& object, const char* name)
{
    const Json& value = object.at(name);
    return value.is_null() ? "" : value.get<std::string>();
}

std::string shownPath(const Path& path, const Json& result)
{
    const Path workspace = textOf(result, "workspace");
    return isWithin(path, workspace) ? path.lexically_relative(workspace) : path;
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
                       {"flag", "protected file"}});
        } else {
            printLine("! in git   " + textOf(found, "path") + "  (protected file, changed in "
                      + textOf(found, "where") + " but not in the working tree)");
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
    else if (listed == 0)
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
    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(typed.data(), typed.data() + typed.size(), number);
    if (failure != std::errc{} || end != typed.data() + typed.size())
        throw Error{ErrorCode::InvalidInput,
                    "--to takes an event's number, as `cordon audit list` shows it"};
    return number;
}

void reportUndo(const Json& result, bool redo)
{
    for (const Json& problem : result.at("problems")) {
        say((problem.at("kind") == "conflict" ? "conflict: " : "cannot restore ")
            + printable(shownPath(textOf(problem, "path"), result) + ": "
                        + textOf(problem, "reason")));
    }
    std::string line = "restored " + dumpJson(result.at("restored")) + ", removed "
                       + dumpJson(result.at("removed"));
    if (result.at("left") != 0)
        line += ", left " + dumpJson(result.at("left")) + " untouched";
    const bool acted = result.at("restored") != 0 || result.at("removed") != 0;
    if (acted && !redo)
        line += "; `cordon undo " + textOf(result, "sandbox") + " --redo` takes this back";
    say(acted || result.at("left") != 0 ? line : "there is nothing to undo");
    if (result.at("complete") == false)
        say(incompleteWarning);
}

int undo(const Arguments& arguments)
{
    Json params{{"sandbox", arguments.value("NAME")}, {"redo", arguments.has("--redo")}};
    for (const std::string& path : arguments.all("PATH"))
        params["paths"].push_back(absolutePath(path));
    if (arguments.has("--to"))
        params["to"] = eventNumber(arguments.value("--to"));
    const Json result = connectToEngine().call("changes.undo", params);
    if (arguments.has("--json"))
        printJson(result);
    else
        reportUndo(result, arguments.has("--redo"));
    return result.at("left") == 0 && result.at("complete") == true ? 0 : 1;
}

} // namespace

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
}

} // namespace cordon::cli
