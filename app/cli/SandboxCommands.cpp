// ls, and the steps of a sandbox's life.

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/IsolateCommand.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

std::vector<std::string> rowOf(const Json& sandbox)
{
    constexpr std::size_t maxCommandBytes = 32;
    std::string command = sandbox.at("agent").is_string() ? sandbox["agent"].get<std::string>()
                                                          : join(sandbox.at("command"), " ");
    if (sandbox.value("idle", false))
        command = "-";
    if (sandbox.value("runs_recipe", false))
        command = "the project's recipe";
    if (command.size() > maxCommandBytes)
        command = command.substr(0, command.rfind(' ', maxCommandBytes)) + " ...";
    const std::string host = textOf(sandbox, "host");
    return {sandbox.at("name"),
            stateOf(sandbox),
            textOf(sandbox, "isolation_level") + (host.empty() ? "" : " on " + host),
            dumpJson(sandbox.at("waiting")),
            dumpJson(sandbox.at("violations")),
            command,
            sandbox.at("workspace")};
}

int listSandboxes(const Arguments& arguments)
{
    const Json sandboxes = connectToEngine().call("sandbox.list").at("sandboxes");
    printListing(arguments, sandboxes,
                 {"NAME", "STATE", "ISOLATION", "WAITING", "BLOCKED", "RUNS", "WORKSPACE"}, rowOf,
                 "no sandboxes; start one with `cordon run claude`");
    const auto waits = [](const Json& sandbox) { return sandbox.at("waiting") > 0; };
    if (!arguments.has("--json") && std::ranges::any_of(sandboxes, waits))
        say("a request waits for you; see `cordon approvals`");
    return 0;
}

Command step(const std::string& name, const std::string& method, const std::string& help)
{
    return {name, help, {sandboxName, jsonFlag}, [method](const Arguments& arguments) {
                Json params{{"sandbox", arguments.value("NAME")}};
                if (method == "sandbox.start")
                    params["ssh"] = describeSsh();
                const Json sandbox = connectToEngine().call(method, params);
                if (arguments.has("--json"))
                    printJson(sandbox);
                else
                    say(textOf(sandbox, "name") + " is "
                        + (method == "sandbox.keep" ? "kept" : stateOf(sandbox)));
                return 0;
            }};
}

} // namespace

void addSandboxCommands(Commands& commands)
{
    commands.push_back({"ls", "List the sandboxes", {jsonFlag}, listSandboxes});
    commands.push_back(step("pause", "sandbox.pause", "Freeze a sandbox and close its gates"));
    commands.push_back(step("resume", "sandbox.resume", "Let a paused sandbox go on"));
    commands.push_back(step("keep", "sandbox.keep", "Keep a running sandbox when it stops"));
    commands.push_back(step("stop", "sandbox.stop", "Stop a sandbox; it goes, unless it is kept"));
    commands.push_back(step("start", "sandbox.start", "Start a kept sandbox again, with its disk"));
    commands.push_back(
        step("rm", "sandbox.remove", "Stop a sandbox and delete its disk; its log stays"));
}

} // namespace cordon::cli
