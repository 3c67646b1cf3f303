#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/ToolVariables.h"

namespace cordon::cli {
namespace {

std::string numberOf(const Json& object, const char* name)
{
    return std::to_string(object.at(name).get<std::int64_t>());
}

std::string whatItWas(const Json& row)
{
    if (row.at("was") != "ask")
        return row.at("was") == "allow" ? "allowed" : "denied";
    return row.at("answer").is_null() ? "asked" : "asked, " + row.at("answer").get<std::string>();
}

void printResult(const Json& result)
{
    std::vector<std::vector<std::string>> rows;
    for (const Json& row : result.at("differences")) {
        rows.push_back({whatItWas(row), row.at("would"), numberOf(row, "count"), row.at("kind"),
                        row.at("target"), row.at("reason")});
    }
    if (!rows.empty())
        printTable({"WAS", "WOULD", "COUNT", "KIND", "TARGET", "BECAUSE"}, std::move(rows));
    if (result.at("unlisted") != 0)
        printLine("Not listed, for their number: " + numberOf(result, "unlisted"));
    printLine("Decisions in " + result.at("sandbox").get<std::string>() + ": "
              + numberOf(result, "judged") + " judged, of which "
              + (result.at("different") == 0 ? "none" : numberOf(result, "different"))
              + " would differ.");
    for (const Json& doubt : result.at("unjudged"))
        printLine("Not judged: " + doubt.at("what").get<std::string>() + " ("
                  + numberOf(doubt, "count") + ").");
    for (const Json& words : result.at("unknown"))
        printLine("The record cannot tell " + words.get<std::string>() + '.');
}

int test(const Arguments& arguments)
{
    const Json result =
        connectToEngine().call("policy.test", {{"file", absolutePath(arguments.value("FILE"))},
                                               {"sandbox", arguments.value("--against")},
                                               {"tool_env", toolVariables()}});
    if (arguments.has("--json")) {
        printJson(result);
    } else {
        for (const Json& warning : result.at("warnings"))
            say("warning: " + warning.get<std::string>());
        printResult(result);
    }
    if (result.at("different") != 0)
        return 1;
    return result.at("whole").get<bool>() ? 0 : 2;
}

} // namespace

void addReplayCommand(Commands& commands)
{
    using Kind = Parameter::Kind;
    commands.push_back({"policy test",
                        "List what a policy would have changed in a run; status 1 if anything",
                        {{"FILE", Kind::Required, "The policy file, in the place of --policy"},
                         {"--against", Kind::Required, "The sandbox, which may be gone", "N"},
                         jsonFlag},
                        test});
}

} // namespace cordon::cli
