#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/crypto/Ed25519.h"

namespace cordon::cli {
namespace {

/// In the terminal; the signed receipt has more.
constexpr std::size_t shownRows = 20;

std::string recordedText(const Json& object, const char* name)
{
    const Json& value = object.at(name);
    return value.is_null() ? "not recorded" : textOf(value);
}

void printField(std::string label, const std::string& value)
{
    label.resize(12, ' ');
    printLine(label + value);
}

void printRun(const Json& run)
{
    const std::string status =
        run.at("exit_status").is_null() ? "" : ", exit status " + recordedText(run, "exit_status");
    printField("Run", recordedText(run, "start")
                          + (run.at("ended") == true ? " to " + recordedText(run, "end") + status
                                                     : ", not ended")
                          + (run.at("failed") == true ? ", failed" : ""));
    if (!run.at("agent").is_null())
        printField("Agent", recordedText(run, "agent"));
    printField("Isolation",
               recordedText(run, "isolation_level") + " (" + recordedText(run, "runtime") + ')');
    printField("Image", recordedText(run, "image"));
    printField("Policy", recordedText(run, "policy_digest"));
}

void printList(const std::string& title, const Json& list, std::string (*describe)(const Json&))
{
    const Json& rows = list.at("rows");
    const std::size_t all = rows.size() + list.at("more").get<std::size_t>();
    const std::string atLeast = list.at("at_least") == true ? "at least " : "";
    printLine("");
    printLine(title + ": " + (all == 0 ? "none" : atLeast + std::to_string(all)));
    const std::size_t shown = std::min(rows.size(), shownRows);
    for (std::size_t row = 0; row < shown; ++row)
        printLine("  " + describe(rows[row]));
    if (all > shown)
        printLine("  and " + atLeast + std::to_string(all - shown) + " more");
}

std::string describeHost(const Json& host)
{
    return recordedText(host, "host") + " (" + recordedText(host, "sent_bytes") + " bytes sent, "
           + recordedText(host, "received_bytes") + " received"
           + (host.at("uninspected") == 0 ? ")" : ", and more that was not inspected)");
}

std::string describeFile(const Json& file)
{
    return recordedText(file, "change") + ' ' + recordedText(file, "path")
           + (file.at("pending") == true ? " (in the reviewed copy)" : "");
}

std::string describeApproval(const Json& approval)
{
    return recordedText(approval, "status")
           + (approval.at("by").is_null() ? "" : " by " + recordedText(approval, "by")) + ": "
           + (approval.at("erased") == true
                  ? "(erased)"
                  : recordedText(approval, "action") + ' ' + recordedText(approval, "resource"));
}

std::string describeViolation(const Json& violation)
{
    return recordedText(violation, "kind") + ": " + recordedText(violation, "action") + ' '
           + (violation.at("erased") == true ? "(erased)" : recordedText(violation, "resource"))
           + (violation.at("events") == 1 ? ""
                                          : " (" + recordedText(violation, "events") + " times)");
}

void printReceipt(const Json& whole)
{
    const Json& receipt = whole.at("receipt");
    printField("Sandbox",
               recordedText(receipt, "sandbox") + " (" + recordedText(receipt, "sandbox_id") + ')');
    printField("Project", recordedText(receipt, "project"));
    for (const Json& run : receipt.at("runs").at("rows"))
        printRun(run);
    const std::string known = receipt.at("erased") == 0 ? "" : ", erased events aside";
    printList("Hosts reached" + known, receipt.at("hosts"), describeHost);
    printList("Files changed" + known, receipt.at("files"), describeFile);
    printList("Approvals", receipt.at("approvals"), describeApproval);
    printList("Violations", receipt.at("violations"), describeViolation);
    printLine("");
    std::string events = recordedText(receipt, "events");
    if (receipt.at("erased") != 0)
        events += ", of which " + recordedText(receipt, "erased") + " are erased";
    if (receipt.at("pruned") != 0)
        events += "; retention removed " + recordedText(receipt, "pruned") + " earlier ones";
    printField("Events", events);
    printField("Signed by", fingerprintOf(fromHex(recordedText(whole, "key"))));
}

int receipt(const Arguments& arguments)
{
    Json params{{"sandbox", arguments.value("NAME")}};
    if (arguments.has("--output"))
        params["output"] = absolutePath(arguments.value("--output"));
    const Json whole = connectToEngine().call("audit.receipt", params);
    (arguments.has("--json") ? printJson : printReceipt)(whole);
    if (arguments.has("--output")) {
        say("wrote " + printable(params.value("output", ""))
            + ", which `cordon audit verify` checks");
    } else if (!arguments.has("--json")) {
        say("this text is not signed; --output FILE writes the receipt that is");
    }
    return 0;
}

} // namespace

void addReceiptCommand(Commands& commands)
{
    commands.push_back(
        {"receipt",
         "Sum a run up in one signed receipt",
         {sandboxName,
          {"--output", Parameter::Kind::Optional, "Write the signed receipt to this file", "FILE"},
          jsonFlag},
         receipt});
}

} // namespace cordon::cli
