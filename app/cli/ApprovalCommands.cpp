#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/SandboxCommands.h"
#include "engine/base/Emphasis.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/base/Time.h"

#include <iostream>

namespace cordon::cli {
namespace {

std::string timeLeft(const Json& approval)
{
    const Duration left = parseTime(textOf(approval.at("expires_at"))) - systemNow();
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(std::max(left, Duration::zero()));
    return std::to_string(seconds.count()) + "s";
}

/// Several files come as their absolute paths, joined by commas.
std::string shortResource(const Json& approval)
{
    const std::string name = textOf(approval.at("resource").at("name"));
    const std::size_t second = name.find(", /");
    return second == std::string::npos ? name : name.substr(0, second) + " and more";
}

/// What follows "wants to", or empty. An engine of an earlier release gives none.
std::string summaryOf(const Json& approval)
{
    return plainSummary(approval.value("summary", ""));
}

std::string questionOf(const Json& approval)
{
    return textOf(approval.at("sandbox")) + " wants to " + summaryOf(approval) + '.';
}

std::string warningOf(const Json& approval)
{
    const std::string danger = approval.value("danger", "");
    if (danger == "rewrites")
        return "this replaces history on the server, and Cordon cannot undo it";
    if (danger == "may_rewrite")
        return "this may be a force push";
    return danger.empty() ? "" : "this deletes something, and Cordon cannot undo it";
}

/// Line breaks and tabs stay; the rest is made inert.
void printDetail(std::string_view detail)
{
    while (!detail.empty()) {
        const std::size_t length = std::min(detail.find_first_of("\n\t"), detail.size());
        std::cout << printable(detail.substr(0, length))
                  << (length < detail.size() ? detail[length] : '\n');
        detail.remove_prefix(std::min(length + 1, detail.size()));
    }
}

int showApproval(const Arguments& arguments)
{
    const Json approval = connectToEngine().call("approval.get", {{"id", arguments.value("ID")}});
    if (arguments.has("--json")) {
        printJson(approval);
        return 0;
    }
    if (!summaryOf(approval).empty()) {
        printLine(questionOf(approval));
        printLine({});
    }
    if (const std::string warning = warningOf(approval); !warning.empty())
        printLine("WARNING:   " + warning);
    printLine("Sandbox:   " + textOf(approval.at("sandbox")));
    printLine("Action:    " + textOf(approval.at("action")));
    printLine("Resource:  " + textOf(approval.at("resource").at("name")));
    printLine("Reason:    " + textOf(approval.at("reason")));
    if (const std::string process = textOf(approval.at("process")); !process.empty())
        printLine("Process:   " + process + " (reported by the guest)");
    for (const Json& fact : approval.value("context", Json::array()))
        printLine("Context:   " + textOf(fact));
    printLine("Expires:   in " + timeLeft(approval));
    if (const std::string detail = textOf(approval.at("detail")); !detail.empty())
        printDetail('\n' + detail);
    return 0;
}

void sayAction(const Json& approval)
{
    const std::string id = textOf(approval.at("id"));
    std::string words = id + ": " + printable(questionOf(approval));
    if (const std::string warning = warningOf(approval); !warning.empty())
        words += "\n  WARNING: " + warning + '.';
    if (!textOf(approval.at("detail")).empty())
        words += "\n  For the details: cordon approvals " + id;
    say(words);
}

void printApprovals(const Json& approvals)
{
    std::vector<std::vector<std::string>> rows;
    for (const Json& approval : approvals) {
        rows.push_back({textOf(approval.at("id")), textOf(approval.at("sandbox")),
                        textOf(approval.at("action")), shortResource(approval), timeLeft(approval),
                        textOf(approval.at("process"))});
    }
    printTable(
        {"ID", "SANDBOX", "ACTION", "RESOURCE", "EXPIRES", "PROCESS (REPORTED BY THE GUEST)"},
        std::move(rows));
    for (const Json& approval : approvals) {
        const std::string id = textOf(approval.at("id"));
        if (!summaryOf(approval).empty())
            sayAction(approval);
        else if (!textOf(approval.at("detail")).empty())
            say("read the diff before you answer: cordon approvals " + id);
        else if (approval.at("resource").at("type") != "host")
            say(id + ": " + printable(textOf(approval.at("reason"))));
    }
}

int listApprovals(const Arguments& arguments)
{
    if (arguments.has("ID"))
        return showApproval(arguments);
    Client engine = connectToEngine();
    Json approvals = engine.call("approval.list").at("approvals");
    for (Json& approval : approvals) {
        if (approval.at("detail").is_null())
            approval = engine.call("approval.get", {{"id", approval.at("id")}});
    }
    const bool anyPaused = sayUnanswered(engine.call("sandbox.list").at("sandboxes"));
    if (approvals.empty()) {
        if (!anyPaused)
            say("no request waits for an answer");
    } else if (arguments.has("--json")) {
        for (const Json& approval : approvals)
            printJson(approval);
    } else {
        printApprovals(approvals);
    }
    return 0;
}

int answer(const Arguments& arguments, const std::string& method, Json params)
{
    params["id"] = arguments.value("ID");
    const Json approval = connectToEngine().call(method, params);
    if (arguments.has("--json")) {
        printJson(approval);
        return 0;
    }
    const std::string summary = summaryOf(approval);
    const std::string deed = summary.empty() ? textOf(approval.at("action")) + ' '
                                                   + textOf(approval.at("resource").at("name"))
                                             : '"' + summary + '"';
    say(textOf(approval.at("status")) + ' ' + printable(deed) + " for "
        + textOf(approval.at("sandbox")));
    return 0;
}

int approve(const Arguments& arguments)
{
    return answer(arguments, "approval.approve", {{"scope", arguments.value("--scope", "once")}});
}

int deny(const Arguments& arguments)
{
    return answer(arguments, "approval.deny", {{"reason", arguments.value("--reason")}});
}

} // namespace

void addApprovalCommands(Commands& commands)
{
    using Kind = Parameter::Kind;
    const Parameter id{"ID", Kind::Required, "The request, as `cordon approvals` lists it"};
    const Parameter scope{"--scope", Kind::Optional,
                          "once (the default); or sandbox or project, which also add a rule",
                          "SCOPE"};
    const Parameter reason{"--reason", Kind::Optional, "What to tell the agent", "TEXT"};
    const Parameter shown{"ID", Kind::Optional,
                          "Show this request in full, with its diff or what would be sent"};
    commands.push_back({"approvals",
                        "List the requests that wait for an answer, or show one",
                        {shown, jsonFlag},
                        listApprovals});
    commands.push_back({"approve", "Let a waiting request go on", {id, scope, jsonFlag}, approve});
    commands.push_back({"deny", "Refuse a waiting request", {id, reason, jsonFlag}, deny});
}

} // namespace cordon::cli
