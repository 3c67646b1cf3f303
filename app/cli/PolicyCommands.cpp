#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/base/ToolVariables.h"

#include <sstream>

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

std::string workspaceOf(const Arguments& arguments)
{
    return arguments.has("--workspace") ? absolutePath(arguments.value("--workspace"))
                                        : std::filesystem::current_path().string();
}

void sayWarnings(const Json& result)
{
    for (const Json& warning : result.at("warnings"))
        say("warning: " + warning.get<std::string>());
}

int check(const Arguments& arguments)
{
    const std::string file = arguments.value("FILE");
    Json result = connectToEngine().call("policy.check", {{"file", absolutePath(file)}});
    if (arguments.has("--json")) {
        result["file"] = absolutePath(file);
        printJson(result);
        return 0;
    }
    sayWarnings(result);
    printLine(file + " is valid");
    return 0;
}

int explain(const Arguments& arguments)
{
    const std::string url = arguments.has("URL") ? ' ' + arguments.value("URL") : "";
    Json params{{"target", arguments.value("TARGET") + url},
                {"workspace", workspaceOf(arguments)},
                {"tool_env", toolVariables()}};
    if (arguments.has("--policy"))
        params["policy"] = absolutePath(arguments.value("--policy"));
    if (arguments.has("--sandbox"))
        params["sandbox"] = arguments.value("--sandbox");
    const Json result = connectToEngine().call("policy.explain", params);
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    sayWarnings(result);
    printLine(textOf(result, "verdict") + ' ' + textOf(result, "kind") + ' '
              + textOf(result, "target") + ": " + textOf(result, "reason"));
    for (const Json& stage : result.value("stages", Json::array()))
        printLine("  " + textOf(stage, "stage") + ": " + textOf(stage, "verdict") + ", as "
                  + textOf(stage, "reason"));
    if (!result.value("inspected", true))
        printLine("It is passed through, so its requests are not inspected.");
    if (const std::string route = textOf(result, "route"); !route.empty())
        printLine("Its route leads to " + route + '.');
    return 0;
}

int suggest(const Arguments& arguments)
{
    const Json result =
        connectToEngine().call("policy.suggest", {{"sandbox", arguments.value("N")}});
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    std::istringstream lines{textOf(result, "policy")};
    for (std::string line; std::getline(lines, line);)
        printLine(line);
    return 0;
}

void printTrustedRemotes(const Json& remotes)
{
    printLine(remotes.empty() ? "Every remote counts already."
                              : "New sandboxes count these as the workspace's own remotes:");
    for (const Json& remote : remotes)
        printLine("  " + remote.get<std::string>());
}

int trust(const Arguments& arguments)
{
    const Json result =
        connectToEngine().call("policy.trust", {{"workspace", workspaceOf(arguments)},
                                                {"remotes", arguments.has("--remotes")},
                                                {"tool_env", toolVariables()}});
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    if (result.at("file").is_null()) {
        printTrustedRemotes(result.at("remotes"));
        return 0;
    }
    const Json& widens = result.at("widens");
    printLine("Trusted " + textOf(result, "file") + " until it changes. "
              + (widens.empty() ? "It widens nothing." : "New sandboxes also get:"));
    for (const Json& setting : widens)
        printLine("  " + setting.get<std::string>());
    if (const auto remotes = result.value("untrusted_remotes", std::vector<std::string>{});
        !remotes.empty())
        say("these remotes count only after `cordon policy trust --remotes`: "
            + join(remotes, ", "));
    return 0;
}

int listRules(const Arguments& arguments)
{
    const Json rules = connectToEngine().call("rule.list").at("rules");
    std::vector<std::vector<std::string>> rows;
    for (const Json& rule : rules) {
        if (arguments.has("--json")) {
            printJson(rule);
            continue;
        }
        rows.push_back({textOf(rule, "id"), textOf(rule, "target"),
                        textOf(rule, "scope") + ' ' + textOf(rule, "owner"),
                        textOf(rule, "created_at")});
    }
    if (rules.empty())
        say("no rules; approving a host for a sandbox or a project makes one");
    else if (!rows.empty())
        printTable({"ID", "ALLOWS", "FOR", "CREATED"}, std::move(rows));
    return 0;
}

int removeRule(const Arguments& arguments)
{
    const Json rule = connectToEngine().call("rule.remove", {{"id", arguments.value("ID")}});
    say("removed the rule that allowed " + textOf(rule, "target") + " for the "
        + textOf(rule, "scope") + ' ' + textOf(rule, "owner"));
    return 0;
}

} // namespace

void addPolicyCommands(Commands& commands)
{
    const Parameter workspace{"--workspace", Kind::Optional,
                              "The project's folder (default: the current one)", "DIR"};
    commands.push_back({"policy check",
                        "Check a policy file for mistakes",
                        {{"FILE", Kind::Required, "The policy file"}, jsonFlag},
                        check});
    commands.push_back(
        {"policy explain",
         "Say what would happen to a connection, a request or a file change, and why",
         {{"TARGET", Kind::Required,
           "A host, host:port, URL, path in the workspace, or HTTP method"},
          {"URL", Kind::Optional, "After a method: the request's URL"},
          workspace,
          {"--policy", Kind::Optional, "A policy file to lay over the others", "FILE"},
          {"--sandbox", Kind::Optional, "Use this sandbox's own policy and rules", "N"},
          jsonFlag},
         explain});
    commands.push_back(
        {"policy trust",
         "Let the project's .cordon.toml, as it is now, widen access",
         {workspace,
          {"--remotes", Kind::Flag, "Instead, let its git remotes count, as they are now"},
          jsonFlag},
         trust});
    commands.push_back({"policy suggest",
                        "Print the least policy that a run would have needed",
                        {{"N", Kind::Required, "The sandbox, which may be gone"}, jsonFlag},
                        suggest});
    commands.push_back({"rule ls", "List the rules that approvals made", {jsonFlag}, listRules});
    commands.push_back({"rule rm",
                        "Remove such a rule, from running sandboxes too",
                        {{"ID", Kind::Required, "The rule's id"}},
                        removeRule});
}

} // namespace cordon::cli
