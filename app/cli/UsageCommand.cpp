// usage.

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "engine/base/Json.h"

namespace cordon::cli {
namespace {

std::vector<std::string> cellsOf(const Json& total)
{
    std::vector<std::string> cells{total.at("day"), total.at("sandbox")};
    for (const char* name : {"calls", "input_tokens", "cache_read_tokens", "cache_write_tokens",
                             "output_tokens", "total_tokens"})
        cells.push_back(total.at(name).is_null() ? "-" : dumpJson(total[name]));
    if (total.at("incomplete_calls") != 0) {
        cells.back() +=
            " or more (calls not fully counted: " + dumpJson(total["incomplete_calls"]) + ')';
    }
    return cells;
}

int listUsage(const Arguments& arguments)
{
    Json params = Json::object();
    if (arguments.has("--sandbox"))
        params["sandbox"] = arguments.value("--sandbox");
    const Json result = connectToEngine().call("usage.list", params);
    if (result.at("more"))
        say("only the latest days are shown; --sandbox shows more of one sandbox");
    printListing(
        arguments, result.at("usage"),
        {"DAY (UTC)", "SANDBOX", "CALLS", "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT", "TOTAL"},
        cellsOf, "no model call is on record");
    return 0;
}

} // namespace

void addUsageCommand(Commands& commands)
{
    commands.push_back(
        {"usage",
         "Show the model tokens that each sandbox used, by day",
         {{"--sandbox", Parameter::Kind::Optional, "Only this sandbox's", "NAME"}, jsonFlag},
         listUsage});
}

} // namespace cordon::cli
