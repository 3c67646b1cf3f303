#include "app/cli/Command.h"

#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

int buildImage(const Arguments& arguments)
{
    const Json image = connectToEngine().call("image.build", {{"force", arguments.has("--force")}});
    if (arguments.has("--json")) {
        printJson(image);
        return 0;
    }
    const std::string facts = "Linux " + image.at("kernel").get<std::string>() + ", "
                              + std::to_string(image.at("bytes").get<std::uint64_t>() >> 20)
                              + " MiB";
    say(image.at("rebuilt").get<bool>()
            ? "the guest image is ready (" + facts + ")"
            : "the guest image is already built (" + facts
                  + "); --force builds it again from Debian's newest packages");
    return 0;
}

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
    if (arguments.has("--json")) {
        std::ranges::for_each(agents, printJson);
        return 0;
    }
    std::vector<std::vector<std::string>> rows;
    for (const Json& agent : agents)
        rows.push_back({agent.at("name"), agent.at("title"), installState(agent)});
    printTable({"NAME", "TITLE", "INSTALLED"}, std::move(rows));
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

void addSetupCommands(Commands& commands)
{
    commands.push_back(
        {"image build",
         "Build the guest's kernel and root from Debian's packages",
         {{"--force", Kind::Flag, "Build even if the image exists, to get Debian's updates"},
          jsonFlag},
         buildImage});
    commands.push_back(
        {"agent ls", "List the agents and their installed versions", {jsonFlag}, listAgents});
    commands.push_back({"agent update",
                        "Install the newest version of an agent",
                        {{"NAME", Kind::Required, "An agent of `cordon agent ls`"}, jsonFlag},
                        updateAgent});
}

} // namespace cordon::cli
