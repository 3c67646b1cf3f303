#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

std::string textOf(const Json& object, const char* member)
{
    const Json value = object.value(member, Json{});
    return value.is_string() ? value.get<std::string>() : std::string{};
}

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
    Json params{{"target", arguments.value("TARGET")}, {"workspace", workspaceOf(arguments)}};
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
    if (const std::string route = textOf(result, "route"); !route.empty())
        printLine("Its route leads to " + route + '.');
    return 0;
}

int trust(const Arguments& arguments)
{
    const Json result =
        connectToEngine().call("policy.trust", {{"workspace", workspaceOf(arguments)}});
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    const Json& widens = result.at("widens");
    printLine("Trusted " + textOf(result, "file") + " until it changes. "
              + (widens.empty() ? "It widens nothing." : "New sandboxes also get:"));
    for (const Json& setting : widens)
        printLine("  " + setting.get<std::string>());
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
         "Say what would happen to a connection or a file change, and why",
         {{"TARGET", Kind::Required, "A host, host:port, URL, or path in the workspace"},
          workspace,
          {"--policy", Kind::Optional, "A policy file to lay over the others", "FILE"},
          {"--sandbox", Kind::Optional, "Use this sandbox's own policy and rules", "N"},
          jsonFlag},
         explain});
    commands.push_back({"policy trust",
                        "Let the project's .cordon.toml, as it is now, widen access",
                        {workspace, jsonFlag},
                        trust});
    commands.push_back({"rule ls", "List the rules that approvals made", {jsonFlag}, listRules});
    commands.push_back({"rule rm",
                        "Remove such a rule, from running sandboxes too",
                        {{"ID", Kind::Required, "The rule's id"}},
                        removeRule});
}

} // namespace cordon::cli
