#include "app/cli/AgentCommands.h"

#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Session.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

#include <unistd.h>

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
    printListing(arguments, agents, {"NAME", "TITLE", "INSTALLED", "SIGNED IN", "YOUR SETTINGS"},
                 [](const Json& agent) -> std::vector<std::string> {
                     return {agent.at("name"), agent.at("title"), installState(agent),
                             agent.value("signed_in", false) ? "yes" : "no",
                             agent.value("shares_settings", Json{}) == true ? "shared"
                                                                            : "not shared"};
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

/// The files of a folder such as .claude/skills are counted.
std::string ownSettingsText(const Json& own)
{
    std::map<std::string, int> counts;
    for (const std::string path : own.at("shared")) {
        const std::size_t top = path.starts_with(".config/") ? 8 : 0;
        const std::size_t end = path.find('/', path.find('/', top) + 1);
        ++counts[path.substr(0, end == std::string::npos ? end : end + 1)];
    }
    std::string text;
    for (const auto& [path, count] : counts) {
        text +=
            "\n  ~/" + printable(path)
            + (path.ends_with('/') ? " (" + counted(static_cast<std::size_t>(count), "file") + ')'
                                   : "");
    }
    std::map<std::string, std::vector<std::string>> byReason;
    for (const Json& each : own.at("skipped"))
        byReason[each.at("reason")].push_back(printable(textOf(each, "path")));
    for (const auto& [reason, paths] : byReason)
        text += "\nLeft out, as " + printable(reason) + ":\n  " + join(paths, ", ");
    return text;
}

Json ownSettingsParams(const std::string& agent)
{
    return {{"agent", agent}, {"home", describeSsh().at("home")}};
}

int share(const Arguments& arguments)
{
    Json params = ownSettingsParams(arguments.value("NAME"));
    params["share"] = true;
    const bool dryRun = arguments.has("--dry-run");
    const Json own = connectToEngine().call(dryRun ? "agent.own_settings" : "agent.share", params);
    return report(arguments, own,
                  "from their next start, sandboxes of " + textOf(own, "title")
                      + (dryRun ? " would" : "") + " see your own settings, read-only"
                      + (own.at("shared").empty() ? "; you have none yet" : ":")
                      + ownSettingsText(own));
}

int unshare(const Arguments& arguments)
{
    Json params = ownSettingsParams(arguments.value("NAME"));
    params["share"] = false;
    const Json agent = connectToEngine().call("agent.share", params);
    return report(arguments, agent,
                  "from their next start, sandboxes of " + textOf(agent, "title")
                      + " go without your own settings");
}

int signOut(const Arguments& arguments)
{
    const Json agent =
        connectToEngine().call("agent.sign_out", {{"agent", arguments.value("NAME")}});
    return report(arguments, agent,
                  "the login of " + textOf(agent, "title") + " is deleted, for all projects");
}

} // namespace

void offerOwnSettings(Client& engine, const std::string& agent)
{
    const Json agents = engine.call("agent.list").at("agents");
    const auto isUndecided = [name = asciiLower(agent)](const Json& each) {
        return each.at("name") == name && each.at("problem").is_null()
               && each.value("shares_settings", Json(false)).is_null();
    };
    if (std::none_of(agents.begin(), agents.end(), isUndecided))
        return;
    Json params = ownSettingsParams(agent);
    const Json own = engine.call("agent.own_settings", params);
    if (own.at("shared").empty())
        return;
    if (describeTerminal().is_null() || isatty(STDERR_FILENO) == 0) {
        say(agent + " goes without your own settings for it; `cordon agent share " + agent
            + "` gives them, and `unshare` ends this notice");
        return;
    }
    say("you have settings of your own for " + textOf(own, "title") + ':' + ownSettingsText(own));
    params["share"] = confirms("Show them to its sandboxes from now on, read-only?");
    engine.call("agent.share", params);
}

void addAgentCommands(Commands& commands)
{
    commands.push_back(
        {"agent ls", "List the agents and their installed versions", {jsonFlag}, listAgents});
    commands.push_back({"agent update",
                        "Install the newest version of an agent",
                        {agentName, jsonFlag},
                        updateAgent});
    commands.push_back({"agent logout", "Delete an agent's login", {agentName, jsonFlag}, signOut});
    commands.push_back({"agent share",
                        "Show an agent your own instructions, skills and settings, read-only",
                        {agentName, {"--dry-run", Kind::Flag, "Only list them"}, jsonFlag},
                        share});
    commands.push_back({"agent unshare", "Stop showing them", {agentName, jsonFlag}, unshare});
}

} // namespace cordon::cli
