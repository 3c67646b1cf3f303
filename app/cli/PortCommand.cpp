#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

std::string addressOf(const Json& port)
{
    return "127.0.0.1:" + dumpJson(port.at("host_port"));
}

int publish(const Arguments& arguments)
{
    const std::string wanted = arguments.value("PORT");
    const std::size_t colon = wanted.rfind(':');
    Json params{{"sandbox", arguments.value("NAME")},
                {"guest_port", parsePort(wanted.substr(colon + 1), 1)}};
    if (colon != std::string::npos)
        params["host_port"] = parsePort(wanted.substr(0, colon), 0);
    const Json port = connectToEngine().call("port.add", params);
    if (arguments.has("--json"))
        printJson(port);
    else
        say("port " + dumpJson(port.at("guest_port")) + " of " + arguments.value("NAME") + " is at "
            + addressOf(port));
    return 0;
}

int listPorts(const Arguments& arguments)
{
    const std::string name = arguments.value("NAME");
    const Json ports = connectToEngine().call("port.list", {{"sandbox", name}}).at("ports");
    const auto rowOf = [](const Json& port) -> std::vector<std::string> {
        return {addressOf(port), dumpJson(port.at("guest_port"))};
    };
    printListing(arguments, ports, {"HOST", "GUEST"}, rowOf,
                 "no ports; publish one with `cordon port " + name + " 3000`");
    return 0;
}

int unpublish(const Arguments& arguments)
{
    if (arguments.has("PORT"))
        throw Error{ErrorCode::InvalidInput, "either publish a port or remove one with --rm"};
    const std::string name = arguments.value("NAME");
    const Json params{{"sandbox", name}, {"host_port", parsePort(arguments.value("--rm"), 1)}};
    connectToEngine().call("port.remove", params);
    say(name + " is no longer at " + addressOf(params));
    return 0;
}

int runPort(const Arguments& arguments)
{
    if (arguments.has("--rm"))
        return unpublish(arguments);
    return arguments.has("PORT") ? publish(arguments) : listPorts(arguments);
}

} // namespace

void addPortCommand(Commands& commands)
{
    commands.push_back(
        {"port",
         "Publish a sandbox's port on the host's loopback, or list its ports",
         {sandboxName,
          {"PORT", Kind::Optional, "[HOSTPORT:]GUESTPORT; a HOSTPORT of 0 is any free one"},
          {"--rm", Kind::Optional, "Stop publishing, and close its connections", "HOSTPORT"},
          jsonFlag},
         runPort});
}

} // namespace cordon::cli
