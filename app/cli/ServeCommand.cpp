#include "app/cli/Command.h"
#include "app/cli/Output.h"
#include "app/cli/RunOptions.h"
#include "app/cli/Typed.h"
#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/serve/SdkServer.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <iostream>

namespace cordon::cli {
namespace {

constexpr std::array endingSignals{SIGINT, SIGTERM, SIGHUP};

std::string chooseToken()
{
    const std::string given = trimmed(environmentValue("CORDON_SERVE_TOKEN"));
    const auto isPlain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'
               || letter == '-';
    };
    if (!given.empty() && (given.size() < 24 || !std::ranges::all_of(given, isPlain))) {
        throw Error{
            ErrorCode::InvalidInput,
            "CORDON_SERVE_TOKEN needs at least 24 letters, digits, _ and -, and nothing else"};
    }
    // Some versions of E2B's SDK take no other form.
    return given.empty() ? "e2b_" + randomHex(20) : given;
}

void serveUntilStopped(Loop& loop, const SdkServer& server, const Arguments& arguments)
{
    if (arguments.has("--json")) {
        printJson(server.variables());
    } else {
        for (const auto& [name, value] : server.variables())
            printLine(join({"export " + name, value}, "="));
    }
    std::cout.flush();
    say("serving E2B's and OpenSandbox's SDKs; give your program those variables. Ctrl-C ends it");
    for (const int number : endingSignals)
        loop.onSignal(number, [&loop] { loop.stop(); });
    loop.run();
}

int serveProgram(Loop& loop, const SdkServer& server, const std::vector<std::string>& words)
{
    const Process program{{.arguments = words,
                           .descriptors = {{STDIN_FILENO, STDIN_FILENO},
                                           {STDOUT_FILENO, STDOUT_FILENO},
                                           {STDERR_FILENO, STDERR_FILENO}},
                           .variables = server.variables()}};
    // A terminal sends its Ctrl-C to the program too.
    const bool hasTerminal = tcgetpgrp(STDIN_FILENO) == getpgrp();
    for (const int number : endingSignals) {
        loop.onSignal(number, [&program, number, hasTerminal] {
            if (number != SIGINT || !hasTerminal)
                program.signal(number);
        });
    }
    while (!program.endsWithin({}))
        loop.runUntil([] { return false; }, Duration{50});
    return program.wait();
}

int serveSdks(const Arguments& arguments)
{
    const std::vector<std::string> program = arguments.tailWords();
    Loop loop;
    const int port = arguments.has("--port") ? countIn(arguments, "--port") : 0;
    if (port < 0 || port > 65535)
        throw Error{ErrorCode::InvalidInput, "--port takes a number up to 65535"};
    std::optional<SdkServer> server{std::in_place, loop,
                                    SdkServer::Settings{thisUser(), checkedSandboxParams(arguments),
                                                        static_cast<std::uint16_t>(port),
                                                        chooseToken()}};
    int status = 0;
    if (program.empty())
        serveUntilStopped(loop, *server, arguments);
    else
        status = serveProgram(loop, *server, program);
    for (const int number : endingSignals)
        std::signal(number, SIG_DFL);
    auto ending = std::async(std::launch::async, [&server] { server.reset(); });
    if (ending.wait_for(std::chrono::seconds{5}) != std::future_status::ready)
        say("a sandbox waits for you before it ends; Ctrl-C ends it now, and drops what waits");
    ending.get();
    if (arguments.has("--review"))
        say("`cordon pending` lists what waits to be applied");
    return status;
}

} // namespace

void addServeCommand(Commands& commands)
{
    std::vector<Parameter> options = sandboxOptions();
    options.push_back({"--port", Parameter::Kind::Optional,
                       "The port on this computer's loopback (default: a free one)", "N"});
    options.push_back({"--json", Parameter::Kind::Flag, "Print the variables as one JSON object"});
    commands.push_back(
        {"serve", "Give sandboxes to programs that use E2B's or OpenSandbox's SDK", options,
         serveSdks,
         "After `--`, a program to run on this computer, with the variables set. The "
         "server ends with it."});
}

} // namespace cordon::cli
