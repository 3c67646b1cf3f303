#include "app/cli/VerdictText.h"

#include "app/cli/Output.h"
#include "engine/base/Json.h"
#include "engine/base/Numbers.h"

namespace cordon::cli {
namespace {

std::string span(const Json& first, const Json& last)
{
    return first == last ? "event " + textOf(first)
                         : "events " + textOf(first) + " to " + textOf(last);
}

void printSigner(const Json& verdict)
{
    printLine("Signed by " + textOf(verdict.at("signer")));
    if (verdict.at("expected_key") == true)
        printLine("That is the expected key.");
    else if (verdict.at("own_key") == true)
        printLine("That is this machine's key.");
    else
        printLine("That is NOT this machine's key: compare it with the one you expect (--key).");
}

void printScope(const Json& verdict)
{
    const std::string scope = verdict.value("scope", "");
    const Json& pruned = verdict.at("pruned");
    const std::string events = span(verdict.at("first"), verdict.at("last"));
    const std::string but = "Incomplete: retention removed the oldest " + counted(pruned, "event");
    if (scope == "filtered") {
        const auto range =
            verdict.at("last").get<std::int64_t>() - verdict.at("first").get<std::int64_t>() + 1;
        printLine("Filtered by " + textOf(verdict.at("filter")) + ", so not complete.");
        printLine(verdict.at("events") == range
                      ? "Proved: it holds " + events + " of the log, with none missing."
                      : "Proved: each of its events is in the log, in this order.");
    } else if (scope == "sandbox") {
        printLine(pruned == 0 ? "Complete for sandbox " + textOf(verdict.at("sandbox")) + '.'
                              : but + " of this sandbox.");
        printLine("Proved: none of the sandbox's events is missing "
                  + (pruned == 0 ? "up to event " + textOf(verdict.at("last")) : "among " + events)
                  + '.');
    } else if (scope == "log") {
        printLine(pruned == 0
                      ? "Complete: the whole log, " + events + '.'
                      : but + ", as the log records. None is missing among " + events + '.');
    }
    if (verdict.at("erased") != 0) {
        printLine("Partly erased: " + counted(verdict.at("erased"), "event")
                  + " with only the time, sandbox, project, source, action, result and violation"
                  + (scope == "log" ? ". The log records each erasure." : "."));
    }
}

void printSignersWord(const Json& verdict)
{
    const std::map<std::string, std::string> claims{
        {"end", "no later event had been recorded at " + verdict.value("exported_at", "")},
        {"summary", "the receipt sums those events up truly; an export of them shows it"},
        {"namesakes", "no other sandbox of this name was left out"},
        {"selection", "no event that meets the filter was left out"},
        {"pruning", "it was retention that removed the oldest events"},
        {"erasure", "each missing content was erased on record"}};
    for (const Json& claim : verdict.value("signers_word", Json::array())) {
        const auto known = claims.find(textOf(claim));
        printLine("The signer's word: " + (known != claims.end() ? known->second : textOf(claim))
                  + '.');
    }
}

std::string describeAnchor(const Json& anchor)
{
    const std::string place = textOf(anchor.at("place"));
    const std::string time = textOf(anchor.at("time"));
    if (anchor.at("how") == "kept")
        return "by the checkpoint of " + time + " in " + place + ", if that was kept elsewhere";
    if (anchor.at("how") == "forwarded") {
        return "forwarded to " + place + " at " + time
               + "; NOT checked: give the collector's file with --checkpoint";
    }
    return anchor.at("checked") == true
               ? "stamped at " + time + " by a service that the authority certifies (" + place + ')'
               : "stamped by " + place + " at " + time
                     + "; NOT checked: give the service's authority with --tsa-ca";
}

void printAnchors(const Json& verdict)
{
    const Json& first = verdict.at("first");
    for (const Json& anchor : verdict.at("anchors")) {
        if (anchor.at("how") == "local") {
            printLine("Forwarded within the machine: " + span(first, anchor.at("through")) + ", to "
                      + textOf(anchor.at("place"))
                      + ", which anchors nothing unless it passes them on.");
            continue;
        }
        printLine((anchor.at("checked") == true ? "Anchored: " : "Said to be anchored: ")
                  + span(first, anchor.at("through")) + ", " + describeAnchor(anchor) + '.');
    }
    const auto through = verdict.at("anchored_through").get<std::int64_t>();
    if (through < verdict.at("last").get<std::int64_t>()) {
        printLine("Not anchored outside the machine: "
                  + span(through == 0 ? first : Json(through + 1), verdict.at("last"))
                  + ", which the key's holder could rewrite or cut.");
    }
}

void printComparison(const Json& verdict)
{
    if (!verdict.contains("checkpoints"))
        return;
    const Json& compared = verdict.at("checkpoints");
    printLine("Checkpoints: " + textOf(compared.at("matching")) + " matching, "
              + textOf(compared.at("out_of_reach")) + " that cannot be compared, "
              + textOf(compared.at("foreign")) + " not by this key.");
    if (compared.at("later_size") != 0) {
        printLine("The log has had " + counted(compared.at("later_size"), "event")
                  + " since; the export knows of " + textOf(verdict.at("log_size")) + '.');
    }
}

void printRestoreNotice(const Json& verdict)
{
    if (const Json seq = verdict.value("restore", Json{}); !seq.is_null())
        printLine("The log was restored from a backup, as event " + textOf(seq) + " records.");
}

} // namespace

void printVerdict(const Json& verdict)
{
    if (verdict.at("ok") != true) {
        printLine("FAILED: " + textOf(verdict.at("problem")));
        printRestoreNotice(verdict);
        return;
    }
    const Json& sandbox = verdict.at("sandbox");
    printLine("OK: " + std::string{verdict.value("kind", "") == "receipt" ? "a receipt for " : ""}
              + counted(verdict.at("events"), "event")
              + (sandbox.is_null() ? "" : " of sandbox " + textOf(sandbox)) + " verified");
    printSigner(verdict);
    printScope(verdict);
    printRestoreNotice(verdict);
    printSignersWord(verdict);
    printAnchors(verdict);
    printComparison(verdict);
}

} // namespace cordon::cli
