#include "engine/replay/Replay.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Quoting.h"
#include "engine/base/Text.h"
#include "engine/commands/CommandRules.h"
#include "engine/guest/Readings.h"

#include <utility>

namespace cordon {
namespace {

/// Without the guest's disk, which would also show links and a script's "#!".
std::vector<Invocation> invocationsOf(const Facts& event)
{
    const std::vector<std::string> words = event.words("argv");
    std::vector<Invocation> invocations;
    for (const guest::Reading& reading : guest::readingsOf(event.resource, {}, words)) {
        const auto from = static_cast<std::ptrdiff_t>(std::min(reading.from, words.size()));
        invocations.push_back({reading.program,
                               {words.begin() + from, words.end()},
                               reading.written,
                               event.isTrue("truncated") || isRedacted(join(words, " "))});
    }
    return invocations;
}

} // namespace

Replay::Replay(const Policy& policy, Path homes) : m_policy{policy}, m_homes{std::move(homes)} {}

void Replay::add(const Logged& event)
{
    if (!std::exchange(m_begun, true) && event.leaf.counter > 1)
        m_comparison.skip(Doubt::Pruned);
    if (event.erasedBy != 0) {
        m_comparison.skip(Doubt::Erased);
        return;
    }
    const Facts facts{event};
    try {
        learn(facts);
        m_limits.add(facts);
        judge(facts);
    } catch (const Error&) {
        m_comparison.skip(Doubt::Incomplete);
    }
}

void Replay::learn(const Facts& event)
{
    const std::string& action = event.leaf.action;
    if (action == "sandbox.create") {
        m_hadSudo = event.isTrue("sudo");
        m_files.addFolder(event.text("workspace"), true);
        for (const Json& mount : event.params.value("mounts", Json::array())) {
            std::error_code ignored;
            m_files.addFolder(weakly_canonical(Path{textAt(mount, "host")}, ignored), false);
        }
    } else if (action == "mount.grant") {
        m_files.addFolder(event.text("host"), false);
    } else if (action == "sandbox.start") {
        const auto limit = [&event](const char* name) {
            return static_cast<std::uint64_t>(event.count(name).value_or(0));
        };
        m_profileUnknown = m_profileUnknown || !event.params.contains("strict");
        m_run = {.startedAt = event.leaf.time - Duration{event.count("start_ms").value_or(0)},
                 .strict = event.isTrue("strict"),
                 .asks = event.text("on_ask") != "deny",
                 .ttlMs = limit("ttl_ms"),
                 .sentBytes = limit("max_sent_bytes"),
                 .writeBytes = limit("max_write_bytes"),
                 .tokensPerDay = limit("max_tokens_per_day")};
    }
}

void Replay::judge(const Facts& event)
{
    const std::string& action = event.leaf.action;
    const bool ofAFile = action.starts_with("file.") || action.starts_with("pending.");
    if (action == "network.connect")
        m_network.connection(event);
    else if (action == "http.request")
        m_network.request(event);
    else if (action == "mcp.call")
        m_network.toolCall(event);
    else if (isSensitiveAction(action))
        m_network.action(event);
    else if (action == "process.exec")
        command(event);
    else if (ofAFile && event.resourceType == "guest_file")
        m_comparison.compareRefusal(m_policy.sudo && !m_hadSudo ? Verdict::Allow : Verdict::Deny);
    else if (ofAFile && isRedacted(event.resource + event.text("from")))
        m_comparison.skip(Doubt::Redacted);
    else if (ofAFile && !isWithin(event.resource, m_homes))
        m_files.change(event);
    else if (action == "network.uninspected")
        m_comparison.skip(Doubt::Uninspected);
    else if (action.starts_with("scan."))
        m_comparison.skip(Doubt::Scanned);
    else if (action == "ssh.git")
        m_comparison.skip(Doubt::Ssh);
}

void Replay::command(const Facts& event)
{
    const std::vector<Invocation> invocations = invocationsOf(event);
    const Verdict was = recordedVerdict(event).value_or(Verdict::Allow);
    const NamedRule* rule = ruleForCommand(m_policy.traffic.commands, invocations);
    const Ruling would =
        rule == nullptr
            ? Ruling{Verdict::Allow, "no rule covers it"}
            : Ruling::by(rule->verdict, std::string{nameOf(rule->verdict)} + " \"" + rule->pattern
                                            + "\" (" + rule->origin + ')');
    const Invocation& given = invocations.front();
    // The guest may have known the program under a name that the event lacks.
    const bool otherName =
        was != Verdict::Allow && !ruleForCommand({{recordedPattern(event), was}}, invocations);
    if (given.cut && (rule != nullptr || isRedacted(event.resource))) {
        m_comparison.skip(event.isTrue("truncated") ? Doubt::Incomplete : Doubt::Redacted);
    } else if (otherName && would.verdict != was) {
        m_comparison.skip(Doubt::Incomplete);
    } else {
        std::vector<std::string> words = given.arguments;
        words.insert(words.begin(), given.program);
        m_comparison.compare(event, "command", quotedCommand(words), was, would);
    }
}

Json Replay::result() const
{
    Json result = m_comparison.json();
    result["unknown"] = {"what the agent would have done after another answer",
                         "what it read, or what other scans, secrets and resources would change"};
    result["warnings"] = m_policy.warnings;
    if (m_profileUnknown) {
        result["warnings"].push_back("an older release recorded this run, so it is taken to have "
                                     "had no limits, and not to have been strict");
    }
    return result;
}

} // namespace cordon
