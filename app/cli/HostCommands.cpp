// host and pool.

#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

int addHost(const Arguments& arguments)
{
    Json params{{"uri", arguments.value("URI")},
                {"name", arguments.value("--name")},
                {"folder", arguments.value("--folder")}};
    if (arguments.has("--capacity"))
        params["capacity"] = countIn(arguments, "--capacity");
    const Json host = connectToEngine().call("host.add", params);
    const std::string name = host.at("name");
    return report(arguments, host,
                  "added " + name
                      + (host.at("isolation_level") == "emulated" ? ", without KVM" : "")
                      + "; sandboxes go there when this computer is full, or with `cordon run "
                        "--host "
                      + name + "`\n  Whoever controls it can read and change what they see"
                      + (textOf(host, "folder").starts_with("/var/tmp/")
                             ? "\n  Their disks lie in its /var/tmp, which some systems clear "
                               "after 30 days; for kept sandboxes, add it with --folder"
                             : ""));
}

int listHosts(const Arguments& arguments)
{
    printListing(arguments, connectToEngine().call("host.list").at("hosts"),
                 {"NAME", "ISOLATION", "SANDBOXES", "FREE MEMORY", "ADDRESS"},
                 [](const Json& host) -> std::vector<std::string> {
                     const bool away = host.at("problem").is_string();
                     if (away)
                         say(textOf(host, "name") + ": " + textOf(host, "problem"));
                     return {host.at("name"),
                             away ? "unreachable" : textOf(host, "isolation_level"),
                             textOf(host, "running") + " of " + textOf(host, "capacity"),
                             sizeText(host.at("free_memory_bytes")), textOf(host, "uri")};
                 });
    return 0;
}

int removeHost(const Arguments& arguments)
{
    const Json host = connectToEngine().call("host.remove", {{"host", arguments.value("NAME")}});
    return report(arguments, host,
                  "removed " + textOf(host, "name")
                      + (host.at("left").is_string()
                             ? "; its folder " + textOf(host, "left")
                                   + " could not be removed, and stays there"
                             : ", and Cordon's files on it"));
}

int showPool(const Arguments& arguments)
{
    Client engine = connectToEngine();
    if (arguments.has("--size")) {
        const Json edit{{"op", "set"},
                        {"table", "pool"},
                        {"key", "size"},
                        {"value", countIn(arguments, "--size")}};
        engine.call("machines.edit", {{"edits", Json::array({edit})}});
    }
    const Json pool = engine.call("pool.status");
    if (arguments.has("--json"))
        printJson(pool);
    else if (pool.at("size") == 0)
        printLine("the pool is off; `cordon pool --size 2` turns it on");
    else
        printLine(textOf(pool, "ready") + " of " + textOf(pool, "size") + " microVMs are ready"
                  + (pool.at("ready") == 0 ? "; the pool fills after a microVM has started" : ""));
    return 0;
}

} // namespace

void addHostCommands(Commands& commands)
{
    commands.push_back(
        {"host add",
         "Let sandboxes run on another computer",
         {{"URI", Kind::Required, "Its libvirt, such as qemu+ssh://me@server/session"},
          {"--name", Kind::Optional, "What to call it (default: its address)", "NAME"},
          {"--capacity", Kind::Optional, "How many may run there at once (default: 30)", "N"},
          {"--folder", Kind::Optional, "Where images and disks go there", "DIR"},
          jsonFlag},
         addHost});
    commands.push_back({"host ls", "List the hosts, and their room", {jsonFlag}, listHosts});
    commands.push_back({"host rm",
                        "Forget a host, and remove Cordon's files from it",
                        {{"NAME", Kind::Required, "A host of `cordon host ls`"}, jsonFlag},
                        removeHost});
    commands.push_back(
        {"pool",
         "Show the booted microVMs that wait for a start",
         {{"--size", Kind::Optional, "Keep this many ready from now on; 0 turns the pool off", "N"},
          jsonFlag},
         showPool});
}

} // namespace cordon::cli
