#include "app/cli/Command.h"
#include "app/cli/DemoStage.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"

#include <poll.h>
#include <termios.h>

#include <csignal>
#include <iostream>

namespace cordon::cli {
namespace {

using namespace std::chrono_literals;

/// Whether a window now shows approvals.
bool openWindow(Client& engine)
{
    const auto hasWindow = [&] { return engine.call("engine.status").at("window").get<bool>(); };
    const Path program = siblingProgram("cordon-gui");
    if ((environmentValue("DISPLAY") + environmentValue("WAYLAND_DISPLAY")).empty()
        || !exists(program))
        return false;
    if (hasWindow())
        return true;
    const Process window{{.arguments = {program}, .detached = true}};
    for (int attempt = 0; attempt < 300 && !window.endsWithin(100ms); ++attempt) {
        if (hasWindow())
            return true;
    }
    say("the window did not open, so the demo stays in the terminal");
    return false;
}

/// Asks about the sandbox's waiting request, if there is one, until it is answered or has ended.
void askInTerminal(Client& engine, const std::string& sandbox)
{
    const auto pending = [&] {
        const Json all = engine.call("approval.list").at("approvals");
        const auto found = std::ranges::find_if(
            all, [&](const Json& each) { return each.at("sandbox") == sandbox; });
        return found == all.end() ? Json{} : *found;
    };
    const Json approval = pending();
    if (approval.is_null())
        return;
    // Nothing typed before the question answers it.
    tcflush(STDIN_FILENO, TCIFLUSH);
    std::cerr << "\ncordon: " << sandbox << " wants to connect to "
              << printable(approval.at("resource").at("name").get<std::string>())
              << ". Allow once? [y/N] ";
    for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 200) <= 0;) {
        if (pending().is_null()) {
            std::cerr << '\n';
            return;
        }
    }
    try {
        engine.call(readsYes() ? "approval.approve" : "approval.deny", {{"id", approval.at("id")}});
    } catch (const Error& late) {
        say(late.what());
    }
}

int summarise(Client& engine, const std::string& sandbox)
{
    std::vector<std::vector<std::string>> rows;
    const Json blocked = engine.call("audit.list", {{"sandbox", sandbox}, {"violations", true}});
    for (const Json& event : blocked.at("events"))
        rows.push_back({event.at("violation"), event.at("resource").at("name")});
    printLine("");
    printTable({"BLOCKED", "WHAT"}, rows);
    printLine("");
    const Json verdict = engine.call("audit.verify");
    if (verdict.at("ok") != true)
        throw Error{ErrorCode::Storage,
                    "the audit log does not verify: " + dumpJson(verdict.at("problem"))};
    printLine("The audit log verifies. Read the whole run: cordon audit list --sandbox " + sandbox);
    printLine("Then, in a repository of your own:          cordon run claude");
    return 0;
}

int demo(const Arguments& /*arguments*/)
{
    Client engine = connectToEngine();
    const bool inWindow = openWindow(engine);
    const bool inTerminal = !inWindow && isatty(STDIN_FILENO) == 1;
    if (inTerminal)
        engine.call("engine.hello", {{"window", true}});
    say(std::string{"a scripted agent is about to work in a microVM, on a scratch repository.\n"}
        + (inWindow ? "Watch the window: it will ask you one question."
           : inTerminal
               ? "It will ask you one question."
               : "Nobody is here to answer its one request, which will therefore expire."));

    // Ctrl-C reaches the agent through `cordon run`, and this process stays to clear the stage.
    std::signal(SIGINT, SIG_IGN);
    const DemoStage stage;
    const std::string sandbox = "demo-" + randomHex(2);
    const Process run{
        {.arguments = {siblingProgram("cordon"), "run", "--name", sandbox, "--workspace",
                       stage.workspace(), "--policy",
                       stage.policy(inWindow || inTerminal ? 60s : 5s), "--mount",
                       stage.agentFolder().string() + ":/demo", "--", "/demo/demo-agent"},
         .descriptors = {{STDOUT_FILENO, STDOUT_FILENO}, {STDERR_FILENO, STDERR_FILENO}}}};
    while (inTerminal && !run.endsWithin(200ms))
        askInTerminal(engine, sandbox);
    const int status = run.wait();
    return status == 0 ? summarise(engine, sandbox) : status;
}

} // namespace

void addDemoCommand(Commands& commands)
{
    commands.push_back(
        {"demo", "Watch a scripted agent meet the gates; needs no key or internet", {}, demo});
}

} // namespace cordon::cli
