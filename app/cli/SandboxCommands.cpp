// ls, and the steps of a sandbox's life.

#include "app/cli/SandboxCommands.h"

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/IsolateCommand.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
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
    if (!arguments.has("--json"))
        sayUnanswered(sandboxes);
    return 0;
}

int resume(const Arguments& arguments)
{
    const Json sandbox =
        connectToEngine().call("sandbox.resume", {{"sandbox", arguments.value("NAME")}});
    std::string words = textOf(sandbox, "name") + " is " + stateOf(sandbox);
    if (sandbox.at("state") == "paused")
        words += " until you answer what it asks again; see `cordon approvals`";
    return report(arguments, sandbox, words);
}

int hand(const Arguments& arguments)
{
    const Json item =
        connectToEngine().call("sandbox.hand", {{"sandbox", arguments.value("NAME")},
                                                {"path", absolutePath(arguments.value("FILE"))}});
    arguments.has("--json") ? printJson(item) : printLine(item.at("guest"));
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

bool sayUnanswered(const Json& sandboxes)
{
    bool any = false;
    for (const Json& sandbox : sandboxes) {
        if (sandbox.value("unanswered", Json::array()).empty() || sandbox.at("waiting") > 0)
            continue;
        std::string words = textOf(sandbox, "name") + " is paused until you are back. It wants to:";
        for (const Json& each : sandbox["unanswered"])
            words += "\n  " + printable(textOf(each, "deed")) + " (since "
                     + minuteText(each.at("since")) + " UTC)";
        say(words + "\n`cordon resume " + textOf(sandbox, "name") + "` asks you again.");
        any = true;
    }
    return any;
}

void addSandboxCommands(Commands& commands)
{
    commands.push_back({"ls", "List the sandboxes", {jsonFlag}, listSandboxes});
    commands.push_back(step("pause", "sandbox.pause", "Freeze a sandbox and close its gates"));
    commands.push_back({"resume",
                        "Let a paused sandbox go on, or ask again what went unanswered",
                        {sandboxName, jsonFlag},
                        resume});
    commands.push_back(
        {"hand",
         "Give a sandbox a copy of one file, and print where it is there",
         {sandboxName, {"FILE", Parameter::Kind::Required, "Up to 64 MiB"}, jsonFlag},
         hand});
    commands.push_back(step("keep", "sandbox.keep", "Keep a running sandbox when it stops"));
    commands.push_back(step("stop", "sandbox.stop", "Stop a sandbox; it goes, unless it is kept"));
    commands.push_back(step("start", "sandbox.start", "Start a kept sandbox again, with its disk"));
    commands.push_back(
        step("rm", "sandbox.remove", "Stop a sandbox and delete its disk; its log stays"));
}

} // namespace cordon::cli
