// isolate.

#include "app/cli/IsolateCommand.h"

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

int isolate(const Arguments& arguments)
{
    const Json sandbox =
        connectToEngine().call("sandbox.isolate", {{"sandbox", arguments.value("NAME")},
                                                   {"reason", arguments.value("--reason")}});
    arguments.has("--json") ? printJson(sandbox) : sayIsolated(sandbox);
    return 0;
}

} // namespace

bool isIsolated(const Json& sandbox)
{
    return sandbox.value("isolated", Json{}).is_object();
}

std::string stateOf(const Json& sandbox)
{
    std::string state = sandbox.at("state");
    if (sandbox.value("link_lost", false))
        return state + ", link lost";
    if (!isIsolated(sandbox) || state == "removed")
        return state;
    return state == "paused" ? "isolated" : "isolated, " + state;
}

void sayIsolated(const Json& sandbox)
{
    const Json& isolated = sandbox.at("isolated");
    const std::string name = sandbox.at("name");
    const std::string reason = printable(isolated.at("reason").get<std::string>());
    say(name + " is isolated" + (reason.empty() ? "" : ": " + reason)
        + "\n  It has no network, no secrets and no way to write; its guest "
        + (isolated.at("frozen") ? "is frozen" : "is not frozen, and does not run on")
        + ".\n  Look at `cordon changes " + name + "`, `cordon audit list --sandbox " + name
        + "` and its disk in\n  " + isolated.at("folder").get<std::string>() + ", which `cordon rm "
        + name + "` deletes.");
}

void addIsolateCommand(Commands& commands)
{
    commands.push_back({"isolate",
                        "Cut a sandbox off for good, and freeze it for inspection",
                        {sandboxName,
                         {"--reason", Parameter::Kind::Optional, "Why, for the log", "TEXT"},
                         jsonFlag},
                        isolate});
}

} // namespace cordon::cli
