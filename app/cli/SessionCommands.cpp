// The commands that join a session: run, exec, attach, ssh and agent login.

#include "app/cli/AgentCommands.h"
#include "app/cli/ChangeCommands.h"
#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/IsolateCommand.h"
#include "app/cli/Output.h"
#include "app/cli/RunOptions.h"
#include "app/cli/Session.h"
#include "app/cli/Typed.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/wire/Protocol.h"

#include <unistd.h>

#include <csignal>

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

[[noreturn]] void reject(const std::string& reason)
{
    throw Error{ErrorCode::InvalidInput, reason};
}

Json creationParams(const Arguments& arguments)
{
    const std::vector<std::string>& tail = arguments.tail;
    if (arguments.tailWords().empty())
        reject("name an agent or a command: `cordon run claude`, or `cordon run -- make test`");
    Json params = sandboxParams(arguments);
    params.update({{"command", arguments.tailWords()},
                   {"terminal", describeTerminal()},
                   {"keep", arguments.has("--keep")},
                   {"detach", arguments.has("--detach")}});
    if (arguments.has("--name"))
        params["name"] = arguments.value("--name");
    if (tail.front() != "--") {
        params["agent"] = tail.front();
        params["command"] = Arguments{.tail = {tail.begin() + 1, tail.end()}}.tailWords();
    }
    return params;
}

/// The sandbox once its events are in the log. Null if the engine can no longer say.
Json awaitEnd(const Json& sandbox)
try {
    return connectToEngine().call("sandbox.wait", {{"sandbox", sandbox.at("id")}});
} catch (const Error& error) {
    if (error.code() != ErrorCode::NotFound)
        say(error.what());
    return {};
}

void sayChanges(const Json& sandbox)
{
    const Json summary =
        connectToEngine().call("changes.list", {{"sandbox", sandbox.at("id")}, {"summary", true}});
    const std::string name = sandbox.at("name");
    std::vector<std::string> counts;
    for (const char* kind : {"created", "changed", "deleted", "renamed", "flagged"}) {
        if (const Json& count = summary.at("counts").at(kind); count != 0)
            counts.push_back(dumpJson(count) + ' ' + kind);
    }
    if (!counts.empty())
        say("files: " + join(counts, ", ") + "; see `cordon changes " + name + "`, or `cordon undo "
            + name + '`');
    sayPending(summary);
    for (const Json& found : summary.at("smuggled")) {
        say("warning: the protected " + printable(found.at("path").get<std::string>())
            + " was changed in " + printable(found.at("where").get<std::string>())
            + "; a checkout would write it");
    }
}

void sayBlocked(const Json& sandbox)
{
    constexpr std::size_t maxNamed = 3;
    const Json listed =
        connectToEngine().call("audit.list", {{"sandbox", sandbox.at("id")}, {"violations", true}});
    std::vector<std::string> names;
    for (const Json& event : listed.at("events")) {
        const std::string name =
            printable(event.at("resource").at("name").get<std::string>().substr(0, 100));
        if (names.size() <= maxNamed && std::ranges::count(names, name) == 0)
            names.push_back(names.size() < maxNamed ? name : "more");
    }
    const int count = sandbox.at("violations");
    say(std::to_string(count) + (count == 1 ? " action was" : " actions were")
        + " blocked: " + join(names, ", ") + "\n  See `cordon audit list --violations --sandbox "
        + sandbox.at("name").get<std::string>() + '`');
}

void sayOutcome(const Json& last, const std::string& failure)
{
    const std::string name = last.at("name");
    if (isIsolated(last))
        sayIsolated(last);
    else if (last.at("end_reason").is_string())
        say(name + " stopped: " + last["end_reason"].get<std::string>());
    else if (!failure.empty())
        say(failure);
    try {
        if (last.at("violations") > 0)
            sayBlocked(last);
        sayChanges(last);
    } catch (const Error& error) {
        // The command's own status is what matters now.
        say(std::string{"cannot sum the run up: "} + error.what());
    }
    if (last.at("state") == "running")
        say(name + " is kept, and runs until its time limit, `cordon stop " + name
            + "` or `cordon rm " + name + '`');
}

int follow(Client client, const std::string& nameOrId)
{
    const Json sandbox = client.call("session.attach", {{"sandbox", nameOrId}});
    const SessionEnd end = runSession(std::move(client), sandbox.at("terminal"), sandbox);
    if (!end.status && end.failure.empty()) {
        say("detached; `cordon attach " + sandbox.at("name").get<std::string>()
            + "` returns to it");
        return 0;
    }
    // With nobody to read the output, the command may not have ended.
    const Json last = end.status == 128 + SIGPIPE ? Json{} : awaitEnd(sandbox);
    if (last.is_object())
        sayOutcome(last, end.failure);
    else if (!end.status)
        say(end.failure);
    return end.status.value_or(failureStatus);
}

int run(const Arguments& arguments)
{
    const Json params = creationParams(arguments);
    Client client = connectToEngine();
    if (params.contains("agent"))
        offerOwnSettings(client, params["agent"]);
    const Json sandbox = client.call("sandbox.create", params);
    const std::string name = sandbox.at("name");
    sayWhereItRuns(sandbox);
    if (!arguments.has("--detach"))
        return follow(std::move(client), sandbox.at("id"));

    arguments.has("--json") ? printJson(sandbox) : printLine(name);
    if (sandbox.at("on_ask") != "deny")
        say("its requests will wait in `cordon approvals` and in cordon-gui");
    return 0;
}

int signIn(const Arguments& arguments)
{
    Json params = describeUser("/");
    params.update(
        {{"agent", arguments.value("NAME")}, {"sign_in", true}, {"terminal", describeTerminal()}});
    for (const auto& [option, key] :
         {std::pair{"--workspace", "workspace"}, {"--policy", "policy"}}) {
        if (arguments.has(option))
            params[key] = absolutePath(arguments.value(option));
    }
    if (arguments.has("--tier"))
        params["tier"] = arguments.value("--tier");
    Client client = connectToEngine();
    const Json sandbox = client.call("sandbox.create", params);
    return follow(std::move(client), sandbox.at("id"));
}

int execute(const Json& params)
{
    const Json terminal = params.value("terminal", Json{});
    Client client = connectToEngine();
    const Json sandbox = client.call("session.exec", params);
    const SessionEnd end = runSession(std::move(client), terminal.is_object(), sandbox);
    if (!end.status)
        say(end.failure.empty() ? "detached; the command runs on" : end.failure);
    return end.status.value_or(end.failure.empty() ? 0 : failureStatus);
}

int exec(const Arguments& arguments)
{
    return execute({{"sandbox", arguments.value("NAME")},
                    {"command", arguments.tailWords()},
                    {"env", parseVariables(arguments)},
                    {"terminal", describeTerminal()}});
}

int ssh(const Arguments& arguments)
{
    const std::string suffix = ".cordon";
    std::string name = arguments.value("NAME", "NAME");
    if (name.ends_with(suffix))
        name.resize(name.size() - suffix.size());
    if (arguments.has("--set-up")) {
        const Json done =
            connectToEngine().call("editor.set_up", {{"home", describeSsh()["home"]}});
        say(textOf(done, "file") + " now knows your sandboxes: `ssh " + name + suffix
            + "`, or that host in your editor");
        return 0;
    }
    if (!arguments.has("NAME") || isatty(STDOUT_FILENO) == 1)
        reject("this is ssh's ProxyCommand. Run `cordon ssh --set-up` once, and then `ssh " + name
               + suffix + '`');
    return execute({{"sandbox", name}, {"command", {sshServerProgram}}});
}

} // namespace

void addSessionCommands(Commands& commands)
{
    std::vector<Parameter> options = sandboxOptions();
    options.insert(options.begin(), {"--name", Kind::Optional, "The sandbox's name", "N"});
    options.insert(options.end(),
                   {{"--keep", Kind::Flag, "Keep the sandbox when its command ends"},
                    {"--detach", Kind::Flag, "Print its name and return; the command runs on"},
                    {"--json", Kind::Flag, "With --detach, print the sandbox as JSON"}});
    commands.push_back(
        {"run", "Run an agent or a command in a new sandbox", options, run,
         "After the options comes an agent with its arguments, or -- and a command:\n"
         "  cordon run claude\n  cordon run --on-ask deny codex exec \"fix the tests\"\n"
         "  cordon run -- make test\nCtrl-] and then d detaches."});
    commands.push_back(
        {"exec",
         "Run another command in a sandbox",
         {sandboxName, envOption},
         exec,
         "After the name come -- and the command:\n  cordon exec shop -- git status"});
    commands.push_back(
        {"ssh",
         "Serve SSH from a sandbox, as a ProxyCommand for ssh and editors",
         {{"NAME", Kind::Optional, sandboxName.help},
          {"--set-up", Kind::Flag, "Make NAME.cordon a host for ssh, for every sandbox"}},
         ssh});
    commands.push_back(
        {"agent login",
         "Sign an agent in with your subscription, once for all projects",
         {agentName,
          {"--workspace", Kind::Optional, "Use this project's policy (default: none)", "DIR"},
          {"--policy", Kind::Optional, "A policy file, on top of yours", "FILE"},
          {"--tier", Kind::Optional, "microvm (default), vm or container", "T"}},
         signIn});
    commands.push_back({"attach",
                        "Join a sandbox's command; Ctrl-] and then d detaches",
                        {sandboxName},
                        [](const Arguments& arguments) {
                            return follow(connectToEngine(), arguments.value("NAME"));
                        }});
}

} // namespace cordon::cli
