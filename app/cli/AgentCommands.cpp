#include "app/cli/Command.h"

#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

std::string installState(const Json& agent)
{
    if (agent.at("problem").is_string())
        return agent.at("problem");
    if (agent.contains("source") && agent["source"].is_null())
        return "nothing to install";
    return agent.at("installed").is_string() ? agent.at("installed").get<std::string>()
                                             : "on first use";
}

int listAgents(const Arguments& arguments)
{
    const Json agents = connectToEngine().call("agent.list").at("agents");
    printListing(arguments, agents, {"NAME", "TITLE", "INSTALLED"},
                 [](const Json& agent) -> std::vector<std::string> {
                     return {agent.at("name"), agent.at("title"), installState(agent)};
                 });
    return 0;
}

int updateAgent(const Arguments& arguments)
{
    const Json agent = connectToEngine().call("agent.update", {{"agent", arguments.value("NAME")}});
    if (arguments.has("--json")) {
        printJson(agent);
        return 0;
    }
    say(agent.at("title").get<std::string>() + ' ' + installState(agent)
        + (agent.at("updated").get<bool>() ? " is installed; sandboxes get it at their next start"
                                           : " is already the newest"));
    return 0;
}

} // namespace

void addAgentCommands(Commands& commands)
{
    commands.push_back(
        {"agent ls", "List the agents and their installed versions", {jsonFlag}, listAgents});
    commands.push_back({"agent update",
                        "Install the newest version of an agent",
                        {{"NAME", Kind::Required, "An agent of `cordon agent ls`"}, jsonFlag},
                        updateAgent});
}

} // namespace cordon::cli
