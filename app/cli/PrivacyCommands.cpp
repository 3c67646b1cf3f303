// audit erase, prune, backup and restore.

#include "app/cli/Engine.h"
#include "app/cli/EventFilters.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"
#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <iostream>

namespace cordon::cli {
namespace {

std::string events(const Json& count)
{
    return counted(count, "event");
}

std::string shown(const Json& text)
{
    return printable(text.get<std::string>());
}

std::string listed(const Json& names)
{
    return printable(join(names.get<std::vector<std::string>>(), ", "));
}

void sayWhatStays(const Json& result)
{
    say("each event's time, action, result, sandbox name and project stay in the clear");
    if (!result.at("clear_names").empty())
        say("these names match too, and cannot be erased: " + listed(result.at("clear_names")));
}

bool isConfirmed(const Json& found)
{
    const std::string what = "the contents of " + events(found.at("events"));
    if (isatty(STDIN_FILENO) == 0)
        throw Error{ErrorCode::InvalidInput,
                    "this would erase " + what + " for good; add --yes to do it"};
    sayWhatStays(found);
    return confirms("Erase " + what + " for good?");
}

int erase(const Arguments& arguments)
{
    Json params = eventFilterParams(arguments);
    for (const std::string name : {"user", "pattern"}) {
        if (arguments.has("--" + name))
            params[name] = arguments.value("--" + name);
    }
    const bool dryRun = arguments.has("--dry-run");
    Client engine = connectToEngine();
    if (!dryRun && !arguments.has("--yes")) {
        params["dry_run"] = true;
        const Json found = engine.call("audit.erase", params);
        if (found.at("events") != 0 && !isConfirmed(found)) {
            say("nothing was erased");
            return 1;
        }
        // Only what was counted.
        params["before"] = found.at("before");
    }
    params["dry_run"] = dryRun;
    const Json result = engine.call("audit.erase", params);
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    printLine((dryRun ? "Would erase the contents of " : "Erased the contents of ")
              + events(result.at("events")));
    sayWhatStays(result);
    if (!dryRun && result.at("events") != 0)
        say("copies in exports, archives, backups, set-aside logs and collectors are not erased");
    return 0;
}

int prune(const Arguments& arguments)
{
    const bool dryRun = arguments.has("--dry-run");
    const Json result = connectToEngine().call(
        "audit.prune", {{"dry_run", dryRun}, {"trust_clock", arguments.has("--trust-clock")}});
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    if (!result.at("archive").is_null())
        printLine((dryRun ? "Would archive to " : "Archived to ") + shown(result.at("archive")));
    printLine((dryRun ? "Would remove " : "Removed ") + events(result.at("pruned"))
              + ", and the contents of " + dumpJson(result.at("erased")) + " more");
    if (!result.at("kept_for").empty()) {
        say("older events are kept for sandboxes that still run or can be undone: "
            + listed(result.at("kept_for")));
    }
    return 0;
}

int backUp(const Arguments& arguments)
{
    const Json result = connectToEngine().call(
        "audit.backup", {{"output", absolutePath(arguments.value("--output"))}});
    if (arguments.has("--json"))
        printJson(result);
    else
        printLine("Backed up " + events(result.at("events")) + ", verified, to "
                  + shown(result.at("output")));
    say("the file holds the log's keys, unencrypted: whoever has it can read the events, and sign "
        "as this machine");
    return 0;
}

void printRestore(const Json& result)
{
    printLine("Restored " + events(result.at("events")) + " from the backup of "
              + shown(result.at("created_at")));
    printLine("Signed by " + shown(result.at("signer")));
    if (const Json& replaced = result.at("replaced"); !replaced.is_null()) {
        const bool sameKey = replaced.value("signer", result.at("signer")) == result.at("signer");
        printLine("The log that was here had " + events(replaced.at("events"))
                  + (sameKey ? "" : ", signed by ANOTHER key"));
    }
    if (result.at("erased_again") != 0)
        printLine("Erased the contents of " + events(result.at("erased_again")) + " again");
    if (!result.at("set_aside").is_null())
        printLine("The old log is now in " + shown(result.at("set_aside"))
                  + ", where no erasure reaches it");
    if (result.at("replaced").is_null() || !result.at("unread").is_null()) {
        say("if you erased anything since the backup, erase it again"
            + (result.at("unread").is_null()
                   ? ""
                   : ": the old log cannot tell (" + shown(result.at("unread")) + ')'));
    }
}

int restore(const Arguments& arguments)
{
    Json said = Json::object();
    const Finished finished = runProgram({.arguments = {siblingProgram("cordond"), "--restore",
                                                        absolutePath(arguments.value("FILE"))}},
                                         [&said](const std::string& line) {
                                             const Json message = Json::parse(line, nullptr, false);
                                             if (message.contains("step"))
                                                 say(message.at("step"));
                                             else if (message.is_object())
                                                 said.update(message);
                                         });
    if (said.contains("result"))
        (arguments.has("--json") ? printJson : printRestore)(said.at("result"));
    // The gates of running sandboxes are shut until there is an engine.
    if (said.contains("result") || said.contains("stopping"))
        connectToEngine().call("engine.status");
    if (!said.contains("result")) {
        throw Error{ErrorCode::Storage,
                    "nothing was restored: " + said.value("error", trimmed(finished.output))};
    }
    return 0;
}

} // namespace

void addPrivacyCommands(Commands& commands)
{
    using Kind = Parameter::Kind;
    const Parameter dryRun{"--dry-run", Kind::Flag, "Only count"};
    commands.push_back(
        {"audit erase", "Erase the contents of events for good; the log still verifies",
         withEventFilters(
             {{"--user", Kind::Optional, "Only those that this user ran or answered", "NAME"},
              {"--pattern", Kind::Optional,
               "Only those that match this RE2 pattern, in any letter case", "REGEX"},
              {"--yes", Kind::Flag, "Do not ask"},
              dryRun,
              jsonFlag}),
         erase});
    commands.push_back(
        {"audit prune",
         "Apply [retention] of audit.toml now",
         {{"--trust-clock", Kind::Flag, "Even if the clock has jumped ahead"}, dryRun, jsonFlag},
         prune});
    commands.push_back({"audit backup",
                        "Write the log and its keys to one file",
                        {{"--output", Kind::Required, "The file to write", "FILE"}, jsonFlag},
                        backUp});
    commands.push_back({"audit restore",
                        "Put a backup in the log's place, and set the present log aside",
                        {{"FILE", Kind::Required, "The backup"}, jsonFlag},
                        restore});
}

} // namespace cordon::cli
