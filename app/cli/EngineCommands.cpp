// engine start, stop and status, and doctor.

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Paths.h"
#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

/// As systemctl has it.
constexpr int notRunningStatus = 3;

int showStatus(Client client, const Arguments& arguments)
{
    Json status = client.call("engine.status");
    status["running"] = true;
    if (arguments.has("--json")) {
        printJson(status);
        return 0;
    }
    printLine("running: version " + status.at("version").get<std::string>() + ", process "
              + dumpJson(status.at("pid")) + ", since "
              + status.at("started_at").get<std::string>());
    printLine("sandboxes: " + dumpJson(status.at("sandboxes"))
              + ", waiting approvals: " + dumpJson(status.at("approvals")));
    if (const Json audit = status.value("audit", Json::object()); !audit.value("writable", true))
        printLine("warning: " + audit.at("problem").get<std::string>());
    return 0;
}

int status(const Arguments& arguments)
{
    if (Fd socket = connectUnix(Paths::fromEnvironment().apiSocket()))
        return showStatus(Client{std::move(socket)}, arguments);
    arguments.has("--json") ? printJson({{"running", false}}) : printLine("stopped");
    return notRunningStatus;
}

int stop(const Arguments& /*arguments*/)
{
    Fd socket = connectUnix(Paths::fromEnvironment().apiSocket());
    if (!socket) {
        say("the engine is not running");
        return 0;
    }
    Client client{std::move(socket)};
    const auto engine = Process::find(Process::identify(client.call("engine.status").at("pid")));
    const int left = client.call("engine.stop").at("sandboxes");
    if (engine && !engine->endsWithin(std::chrono::minutes{1}))
        throw Error{ErrorCode::Timeout,
                    "the engine is still finishing its work, and will stop after it"};
    say(left == 0 ? "the engine has stopped"
                  : "the engine has stopped; its sandboxes (" + std::to_string(left)
                        + ") live on with their gates closed until `cordon engine start`");
    return 0;
}

Json examine()
try {
    return connectToEngine().call("engine.doctor").at("checks");
} catch (const Error& error) {
    return Json::array({{{"name", "engine"},
                         {"status", "failed"},
                         {"detail", error.what()},
                         {"remedy", "see " + Paths::fromEnvironment().engineLog().string()}}});
}

int showStartTimes(const Arguments& arguments)
{
    const Json result = connectToEngine().call("engine.bench", {{"while_connected", true}});
    printListing(arguments, result.at("times"), {"START", "MEDIAN", "P95", ""},
                 [](const Json& row) -> std::vector<std::string> {
                     if (row.at("problem").is_string())
                         return {row.at("title"), "-", "-", row["problem"]};
                     return {row.at("title"), textOf(row, "median_ms") + " ms",
                             textOf(row, "p95_ms") + " ms", ""};
                 });
    say(std::string{"each is five runs of `true`, from the command's start to its exit"}
        + (result.at("isolation_level") == "emulated" ? "; microVMs are emulated here" : ""));
    return 0;
}

int doctor(const Arguments& arguments)
{
    if (arguments.has("--bench"))
        return showStartTimes(arguments);
    constexpr std::size_t statusWidth = 9;
    constexpr std::size_t indent = statusWidth + 13;
    bool failed = false;
    for (const Json& check : examine()) {
        failed = failed || check.at("status") == "failed";
        if (arguments.has("--json")) {
            printJson(check);
            continue;
        }
        std::string label = check.at("status");
        label.resize(statusWidth, ' ');
        label += check.at("name").get<std::string>();
        label.resize(indent, ' ');
        for (const std::string& line : split(check.at("detail").get<std::string>(), '\n'))
            printLine(std::exchange(label, std::string(indent, ' ')) + line);
        if (check.at("remedy").is_string())
            printLine(label + "remedy: " + check["remedy"].get<std::string>());
    }
    return failed ? 1 : 0;
}

} // namespace

void addEngineCommands(Commands& commands)
{
    commands.push_back(
        {"engine start",
         "Start the engine, as any command does",
         {jsonFlag},
         [](const Arguments& arguments) { return showStatus(connectToEngine(), arguments); }});
    commands.push_back(
        {"engine stop", "Stop the engine; sandboxes live on, gates closed", {}, stop});
    commands.push_back(
        {"engine status", "Say whether the engine runs (status 3 if not)", {jsonFlag}, status});
    commands.push_back(
        {"doctor",
         "Check KVM, libvirt, the image and confinement",
         {{"--bench", Parameter::Kind::Flag, "Measure this computer's start times instead"},
          jsonFlag},
         doctor});
}

} // namespace cordon::cli
