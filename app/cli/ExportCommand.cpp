#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/EventFilters.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"
#include "engine/base/Text.h"

namespace cordon::cli {
namespace {

int exportEvents(const Arguments& arguments)
{
    Json params = eventFilterParams(arguments);
    params["output"] = absolutePath(arguments.value("--output"));
    for (const std::string name : {"format", "language"}) {
        if (arguments.has("--" + name))
            params[name] = arguments.value("--" + name);
    }
    const Json result = connectToEngine().call("audit.export", params);
    if (arguments.has("--json")) {
        printJson(result);
        return 0;
    }
    const auto count = result.at("events").get<std::size_t>();
    say("exported " + counted(count, "event") + " to "
        + printable(result.at("output").get<std::string>()) + ", as "
        + result.at("format").get<std::string>()
        + (count == 0 ? "; nothing matches, so check the filter's spelling" : ""));
    return 0;
}

} // namespace

void addExportCommand(Commands& commands)
{
    using Kind = Parameter::Kind;
    const Parameter output{"--output", Kind::Required, "The file to write", "FILE"};
    const Parameter format{
        "--format", Kind::Optional,
        "jsonl, csv, ocsf, cef, html or pdf (default: by the file's extension, or else jsonl)",
        "F"};
    const Parameter language{"--language", Kind::Optional,
                             "Of an html or pdf report: en (the default) or fr", "L"};
    commands.push_back({"audit export",
                        "Write events to a file: with proofs, for other tools, or as a report",
                        withEventFilters({output, format, language, jsonFlag}), exportEvents});
}

} // namespace cordon::cli
