// snapshot, fork and prune.

#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

Json callForSnapshot(const std::string& method, const Arguments& arguments)
{
    return connectToEngine().call(
        method, {{"sandbox", arguments.value("NAME")}, {"name", arguments.value("SNAPSHOT")}});
}

int saveSnapshot(const Arguments& arguments)
{
    const Json snapshot = callForSnapshot("snapshot.save", arguments);
    const std::string name = arguments.value("NAME");
    return report(arguments, snapshot,
                  "saved the disk of " + name + " as snapshot " + textOf(snapshot, "name") + " ("
                      + sizeText(snapshot.at("bytes")) + "); the workspace is not part of it"
                      + (snapshot.at("now_kept").get<bool>()
                             ? "\n  " + name + " is now kept, until `cordon rm " + name + '`'
                             : ""));
}

int restoreSnapshot(const Arguments& arguments)
{
    const Json sandbox = callForSnapshot("snapshot.restore", arguments);
    return report(arguments, sandbox,
                  textOf(sandbox, "name") + " has the snapshot's disk, and is "
                      + textOf(sandbox, "state") + "; its workspace is unchanged");
}

int listSnapshots(const Arguments& arguments)
{
    const Json snapshots = connectToEngine()
                               .call("snapshot.list", {{"sandbox", arguments.value("NAME")}})
                               .at("snapshots");
    printListing(
        arguments, snapshots, {"SNAPSHOT", "TAKEN (UTC)", "SIZE"},
        [](const Json& each) -> std::vector<std::string> {
            return {each.at("name"), minuteText(each.at("taken_at")), sizeText(each.at("bytes"))};
        },
        "no snapshots; take one with `cordon snapshot save " + arguments.value("NAME") + '`');
    return 0;
}

int forkSandbox(const Arguments& arguments)
{
    Json params{{"sandbox", arguments.value("NAME")}, {"ssh", describeSsh()}};
    for (const auto& [typed, key] :
         {std::pair{"NEW", "name"}, {"--snapshot", "snapshot"}, {"--host", "host"}}) {
        if (arguments.has(typed))
            params[key] = arguments.value(typed);
    }
    if (arguments.has("--workspace"))
        params["workspace"] = absolutePath(arguments.value("--workspace"));
    const Json sandbox = connectToEngine().call("sandbox.fork", params);
    const std::string name = sandbox.at("name");
    arguments.has("--json") ? printJson(sandbox) : printLine(name);
    say(name + " is kept, and runs no command yet; try `cordon exec " + name + " -- bash`");
    return 0;
}

int pruneDisk(const Arguments& arguments)
{
    static const std::map<std::string, std::pair<std::string, std::string>> wordsOf{
        {"images", {"Images", "`cordon image rm` removes one"}},
        {"agents", {"Agents", ""}},
        {"unused", {"Replaced images and agents", ""}},
        {"stopped", {"Stopped sandboxes", "--stopped removes them"}},
        {"sandboxes", {"Other sandboxes", "`cordon rm` removes one"}},
        {"pool", {"The pool", ""}},
        {"packages", {"Package caches", ""}},
        {"homes", {"Agents' homes", ""}},
        {"undo", {"Undo data", "goes after limits.undo_age"}},
        {"audit", {"The audit log", "goes by its own retention"}}};
    const bool dryRun = arguments.has("--dry-run");
    const Json result = connectToEngine().call(
        "disk.prune", {{"dry_run", dryRun}, {"stopped", arguments.has("--stopped")}});
    printListing(arguments, result.at("parts"), {"WHAT", "SIZE", ""},
                 [dryRun](const Json& part) -> std::vector<std::string> {
                     const auto& [title, hint] = wordsOf.at(part.at("kind"));
                     const char* fate = dryRun ? "would be freed" : "freed";
                     const std::string note = part.at("freed").get<bool>() ? fate : hint;
                     return {title, sizeText(part.at("bytes")), part.at("bytes") == 0 ? "" : note};
                 });
    if (arguments.has("--stopped") && !result.at("stopped").empty())
        say((dryRun ? "would remove " : "removed ") + join(result["stopped"], ", "));
    if (result.at("freed_bytes") == 0)
        say("there is nothing to free");
    else
        say((dryRun ? "would free " : "freed ") + sizeText(result["freed_bytes"]));
    return 0;
}

} // namespace

void addDiskCommands(Commands& commands)
{
    commands.push_back(
        {"snapshot save",
         "Copy a sandbox's disk, and keep the sandbox",
         {sandboxName, {"SNAPSHOT", Kind::Optional, "Its name (default: a number)"}, jsonFlag},
         saveSnapshot});
    commands.push_back(
        {"snapshot restore",
         "End a sandbox's processes, and put its disk back",
         {sandboxName, {"SNAPSHOT", Kind::Optional, "Its name (default: the newest)"}, jsonFlag},
         restoreSnapshot});
    commands.push_back(
        {"snapshot ls", "List a sandbox's snapshots", {sandboxName, jsonFlag}, listSnapshots});
    commands.push_back({"snapshot rm",
                        "Remove a snapshot",
                        {sandboxName, {"SNAPSHOT", Kind::Required, "Its name"}, jsonFlag},
                        [](const Arguments& arguments) {
                            const Json gone = callForSnapshot("snapshot.remove", arguments);
                            return report(arguments, gone, "removed " + textOf(gone, "name"));
                        }});
    commands.push_back(
        {"fork",
         "Start a new sandbox from a copy of another's disk",
         {sandboxName,
          {"NEW", Kind::Optional, "The new sandbox's name"},
          {"--snapshot", Kind::Optional, "Copy this snapshot instead", "SNAPSHOT"},
          {"--workspace", Kind::Optional, "The folder it may change (default: the same)", "DIR"},
          {"--host", Kind::Optional, "A host of `cordon host ls`", "NAME"},
          jsonFlag},
         forkSandbox});
    commands.push_back(
        {"prune",
         "Show what takes disk space, and free what is no longer used",
         {{"--dry-run", Kind::Flag, "Only show"},
          {"--stopped", Kind::Flag, "Also remove stopped sandboxes, with their snapshots"},
          jsonFlag},
         pruneDisk});
}

} // namespace cordon::cli
