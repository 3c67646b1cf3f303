#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

constexpr int pageEvents = 1000;

std::string textOf(const Json& value)
{
    return value.is_null() ? "" : value.get<std::string>();
}

std::string eventCount(const Json& result)
{
    const auto count = result.at("events").get<std::int64_t>();
    return std::to_string(count) + (count == 1 ? " event" : " events");
}

Json sandboxParams(const Arguments& arguments)
{
    Json params = Json::object();
    if (arguments.has("--sandbox"))
        params["sandbox"] = arguments.value("--sandbox");
    return params;
}

// The widths are fixed, since rows are printed as their pages arrive.
void printRow(const std::array<std::string, 7>& cells)
{
    constexpr std::array<std::size_t, 7> widths{5, 24, 18, 6, 19, 22, 0};
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column) {
        std::string cell = cells[column].empty() ? "-" : cells[column];
        cell.resize(std::max(cell.size(), widths[column]), ' ');
        line += (column == 0 ? "" : "  ") + cell;
    }
    printLine(line);
}

std::string describeResource(const Json& event)
{
    const Json& params = event.at("input_params");
    const auto param = [&params](const char* name) {
        return params.contains(name) && params[name].is_string() ? textOf(params[name]) : "";
    };
    std::string name = textOf(event.at("resource").at("name"));
    if (event.at("action") == "http.request")
        return param("method") + ' ' + name;
    std::string summary = param("summary");
    std::erase(summary, '*');
    return summary.empty() ? name : name + " (" + summary + ')';
}

void printEvent(const Json& event)
{
    const std::string violation = textOf(event.at("violation"));
    const std::string result = textOf(event.at("result").at("status"));
    printRow({std::to_string(event.at("seq").get<std::int64_t>()), textOf(event.at("timestamp")),
              textOf(event.at("sandbox_info").at("name")), textOf(event.at("source")),
              textOf(event.at("action")),
              violation.empty() ? result : result + " (" + violation + ')',
              describeResource(event)});
}

int listEvents(const Arguments& arguments)
{
    Client engine = connectToEngine();
    // The listing ends at what is newest now, or a busy agent could keep it going for ever.
    const Json newest = engine.call("audit.list", {{"newest_first", true}, {"limit", 1}});
    Json params = sandboxParams(arguments);
    params["violations"] = arguments.has("--violations");
    params["limit"] = pageEvents;
    for (const Json& event : newest.at("events"))
        params["before"] = event.at("seq").get<std::int64_t>() + 1;
    for (bool more = true; more;) {
        const Json page = engine.call("audit.list", params);
        for (const Json& event : page.at("events")) {
            if (!arguments.has("--json") && !params.contains("after"))
                printRow({"SEQ", "TIME", "SANDBOX", "SOURCE", "ACTION", "RESULT", "RESOURCE"});
            (arguments.has("--json") ? printJson : printEvent)(event);
            params["after"] = event.at("seq");
        }
        more = page.at("more").get<bool>();
    }
    if (!params.contains("after"))
        say("no event in the audit log matches");
    return 0;
}

void printVerification(const Json& result)
{
    if (!result.at("ok").get<bool>()) {
        printLine("FAILED: " + textOf(result.at("problem")));
        return;
    }
    const std::string sandbox = textOf(result.at("sandbox"));
    printLine("OK: " + eventCount(result) + (sandbox.empty() ? "" : " of sandbox " + sandbox)
              + " verified");
    printLine("Signed by " + textOf(result.at("signer")));
    printLine(result.at("own_key").get<bool>()
                  ? "That is this machine's key."
                  : "That is NOT this machine's key: compare it with the one you expect.");
}

int verify(const Arguments& arguments)
{
    Json params = Json::object();
    if (arguments.has("FILE"))
        params["file"] = absolutePath(arguments.value("FILE"));
    const Json result = connectToEngine().call("audit.verify", params);
    (arguments.has("--json") ? printJson : printVerification)(result);
    return result.at("ok").get<bool>() ? 0 : 1;
}

int exportEvents(const Arguments& arguments)
{
    Json params = sandboxParams(arguments);
    params["format"] = arguments.value("--format", "jsonl");
    params["output"] = absolutePath(arguments.value("--output"));
    const Json result = connectToEngine().call("audit.export", params);
    if (arguments.has("--json"))
        printJson(result);
    else
        say("exported " + eventCount(result) + " to " + printable(textOf(result.at("output"))));
    return 0;
}

} // namespace

void addAuditCommands(Commands& commands)
{
    using Kind = Parameter::Kind;
    const Parameter sandbox{"--sandbox", Kind::Optional,
                            "Only the events of this sandbox, even if it is gone", "N"};
    const Parameter violations{"--violations", Kind::Flag, "Only violations"};
    const Parameter file{"FILE", Kind::Optional, "An export to check instead of the log"};
    const Parameter format{"--format", Kind::Optional, "jsonl (the default)", "F"};
    const Parameter output{"--output", Kind::Required, "The file to write", "FILE"};
    commands.push_back({"audit list",
                        "Print the recorded events, oldest first",
                        {sandbox, violations, jsonFlag},
                        listEvents});
    commands.push_back({"audit verify",
                        "Check that the log or an export is unaltered; status 1 if it is not",
                        {file, jsonFlag},
                        verify});
    commands.push_back({"audit export",
                        "Write events, with their proofs, to a file",
                        {format, output, sandbox, jsonFlag},
                        exportEvents});
}

} // namespace cordon::cli
