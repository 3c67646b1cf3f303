#include "engine/audit/EventJson.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"
#include "engine/export/Facts.h"
#include "engine/export/Lines.h"
#include "engine/proof/Payload.h"

#include <algorithm>
#include <array>

namespace cordon {
namespace {

/// Excel's limit, in characters.
constexpr std::size_t maxCellBytes = 32'767;

bool startsFormula(std::string_view text)
{
    constexpr std::array signs{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
    text.remove_prefix(std::min(text.find_first_not_of(" \""), text.size()));
    return std::ranges::any_of(signs, [text](const char* sign) { return text.starts_with(sign); });
}

/// Where the decimal mark is a comma, a spreadsheet starts a cell at each semicolon, in quotes too.
std::string withoutFormulas(std::string_view text)
{
    std::string inert;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find(';'), text.size() - 1) + 1;
        inert.append(startsFormula(text) ? "'" : "").append(text, 0, length);
        text.remove_prefix(length);
    }
    return inert;
}

std::string cellOf(const std::string& value)
{
    std::string text = fitted(withoutFormulas(printable(value)), maxCellBytes);
    if (text.find_first_of(",;\"") == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (const char letter : text)
        quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

} // namespace

std::string csvHeader()
{
    return "seq,timestamp,sandbox,project,source,action,resource_type,resource,result,violation,"
           "approval_status,approval_by,approval_timestamp,output,input_params,agent_id,user_id,"
           "trace_id,sandbox_id,runtime,isolation_level,network_policy_applied,"
           "file_write_restricted,config_locked,erased_by";
}

std::string csvLine(const Logged& event)
{
    const Facts facts{event};
    const Leaf& leaf = event.leaf;
    const bool erased = event.erasedBy != 0;
    const Subject subject = erased ? Subject{} : subjectOf(facts.json);
    const auto truth = [erased](bool held) { return erased ? "" : (held ? "true" : "false"); };
    std::vector<std::string> cells{std::to_string(leaf.seq),
                                   formatTime(leaf.time),
                                   leaf.sandboxName,
                                   leaf.project,
                                   leaf.source,
                                   leaf.action,
                                   facts.resourceType,
                                   facts.resource,
                                   leaf.result,
                                   leaf.violation,
                                   facts.approval,
                                   facts.approver,
                                   textAt(facts.json, "approval_timestamp"),
                                   facts.output,
                                   erased ? "" : payloadOf(facts.params),
                                   facts.agent,
                                   facts.user,
                                   facts.traceId,
                                   leaf.sandboxId,
                                   subject.runtime,
                                   subject.isolationLevel,
                                   truth(subject.checks.networkPolicyApplied),
                                   truth(subject.checks.fileWriteRestricted),
                                   truth(subject.checks.configLocked),
                                   erased ? std::to_string(event.erasedBy) : ""};
    std::ranges::transform(cells, cells.begin(), cellOf);
    return join(cells, ",");
}

} // namespace cordon
