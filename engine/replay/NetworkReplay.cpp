#include "engine/replay/NetworkReplay.h"

#include "engine/actions/McpMessages.h"
#include "engine/base/Error.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/network/Internet.h"
#include "engine/policy/TrafficDecision.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxRememberedEndpoints = 100'000;
/// An action's event keeps this much of its URL, and a request's twice as much.
constexpr std::size_t maxActionUrlBytes = 1024;

Ruling rulingOf(const Decision& decision)
{
    return {decision.verdict, decision.reason, decision.rule};
}

bool wasDenied(const Facts& event)
{
    return event.leaf.result == "denied";
}

/// By a rule for an address that the name led to, or because Cordon listens there.
bool wasDeniedForItsAddress(const Facts& event, const Endpoint& endpoint)
{
    const auto verdict = recordedVerdict(event);
    if (verdict != Verdict::Deny)
        return verdict || event.text("reason") == "no rule matches";
    return event.text("route").empty()
           && !HostPattern::parse(recordedPattern(event)).covers(endpoint);
}

Ruling rulingOnAction(const Traffic& traffic, const std::string& action)
{
    if (denialOf(traffic, action).empty())
        return {Verdict::Ask, action + " is a sensitive action"};
    const NamedRule* rule = decideAmong(traffic.deniedActions, [&action](const NamedRule& each) {
        return matchesWildcards(each.pattern, action);
    });
    return Ruling::by(Verdict::Deny, "deny " + rule->pattern + " (" + rule->origin + ')');
}

bool wasDeniedAsAction(const Facts& event)
{
    return event.output.starts_with("Cordon refused the action " + event.leaf.action + ':');
}

RequestLine lineOf(const Facts& event, std::size_t maxBytes)
{
    const auto endpoint = event.endpoint();
    if (!endpoint || event.resource.size() >= maxBytes)
        throw Error{ErrorCode::InvalidInput, "the event lacks the request's URL"};
    return RequestLine::read(*endpoint, event.text("method"), event.urlPath());
}

/// The verdict of the request rules, then and now.
std::pair<Verdict, Ruling> byRequestRules(const Policy& policy, const Facts& event,
                                          const RequestLine& line)
{
    const RequestDecision decision = decideRequest(policy, line);
    Verdict was = recordedVerdict(event).value_or(Verdict::Allow);
    if (decision.rule == event.text("rule"))
        return {was, rulingOf(decision)};
    // A header may have named another method.
    if (was != Verdict::Allow
        && !RequestPattern::parse(recordedPattern(event))
                .covers(line, RequestPattern::Reading::Wide))
        throw Error{ErrorCode::InvalidInput, "the event's rule does not cover it"};
    const Recognition found = recognise(policy.traffic, line);
    const bool bodyReads = !found.body.empty() && event.text("action").empty() && !wasDenied(event);
    const bool reads = found.kind == Recognition::Kind::Read || bodyReads;
    if (was == Verdict::Ask && !wasAsked(event) && (reads || event.leaf.result == "success"))
        was = Verdict::Allow;
    if (decision.onlyIfItWrites && reads)
        return {was, {Verdict::Allow, decision.reason + ", and this is a read", decision.rule}};
    return {was, rulingOf(decision)};
}

/// For a request that was no action. Where the body decides, it is known to have been a read.
Ruling byNewActions(const Traffic& traffic, const Facts& event, const RequestLine& line)
{
    const bool bodyReads = !recognise(traffic, line).body.empty() && !wasDenied(event);
    Ruling strictest{Verdict::Allow};
    for (const Action& action : findingFor(traffic, {line}).actions) {
        const std::string& name = action.question.action;
        if (Ruling ruling = rulingOnAction(traffic, name);
            ruling.verdict < strictest.verdict && (!bodyReads || name.starts_with("custom.")))
            strictest = std::move(ruling);
    }
    return strictest;
}

/// Whether the policy, which defines some actions itself, still takes the event for one.
bool isStillAnAction(const Traffic& traffic, const Facts& event)
{
    if (event.resourceType != "url" || event.text("method").empty())
        return true;
    const std::string& name = event.leaf.action;
    const bool isOwn = name.starts_with("custom.");
    if (!isOwn && (name.starts_with("package.") || name.starts_with("git.")))
        return true;
    const RequestLine line = lineOf(event, maxActionUrlBytes);
    return (!isOwn && hasOwnCatalogue(traffic, line.endpoint))
           || std::ranges::any_of(findingFor(traffic, {line}).actions, [&](const Action& each) {
                  return !isOwn || each.question.action == name;
              });
}

Ruling rulingOnTool(const Traffic& traffic, const std::vector<std::string>& server,
                    const std::string& tool)
{
    if (!denialOf(traffic, "mcp.call").empty())
        return rulingOnAction(traffic, "mcp.call");
    McpMessages messages;
    messages.feed(dumpJson({{"method", "tools/call"}, {"params", {{"name", tool}}}}));
    const Finding finding = messages.judge(traffic, server);
    const Action& call = finding.actions.at(0);
    const Verdict unlessRefused = finding.allowed ? Verdict::Allow : Verdict::Ask;
    return {finding.refusal.empty() ? unlessRefused : Verdict::Deny, call.question.reason,
            textAt(call.params, "rule")};
}

} // namespace

NetworkReplay::NetworkReplay(const Policy& policy, Comparison& comparison)
    : m_policy{policy}, m_comparison{comparison}, m_ownAddresses{interfaceAddresses()}
{
}

Decision NetworkReplay::decideAgain(const Facts& event, const Endpoint& endpoint) const
{
    Circumstances circumstances{.ownAddresses = m_ownAddresses};
    if (event.text("rule").find(", approved for this ") != std::string::npos)
        circumstances.granted = {{HostPattern::exactly(endpoint), Verdict::Allow, "an approval"}};
    Decision decision = decide(m_policy, endpoint, circumstances);
    // The log is not told which closed address it was, and any one will do.
    const bool wasClosed = event.text("reason").starts_with("it resolves to ");
    const auto address = IpAddress::parse(wasClosed ? "240.0.0.1" : event.text("address"));
    const bool leadsThere =
        event.text("proxy").empty()
        && event.text("route") == (decision.routed ? decision.target.text() : "");
    if (decision.verdict == Verdict::Deny || !address || !leadsThere)
        return decision;
    return checkAddresses(m_policy, endpoint, std::array{*address}, m_ownAddresses)
        .value_or(decision);
}

void NetworkReplay::connection(const Facts& event)
{
    const auto endpoint = event.endpoint();
    const std::string reason = event.text("reason");
    // No policy was asked: the name is none, or the engine stopped first.
    if (!endpoint || reason.empty()) {
        m_comparison.skip(Doubt::Incomplete);
        return;
    }
    const Ruling would = rulingOf(decideAgain(event, *endpoint));
    const bool unapproved = wasAsked(event) && event.approval != "approved";
    Verdict was = wasAsked(event) ? Verdict::Ask : recordedVerdict(event).value_or(Verdict::Ask);
    if (wasDenied(event) && !unapproved) {
        was = Verdict::Deny;
        if (wasDeniedForItsAddress(event, *endpoint)
            || (m_policy.offline && reason.ends_with("leads to the internet"))) {
            m_comparison.compareRefusal(would.verdict);
            return;
        }
    }
    m_comparison.compare(event, "connection", event.resource, was, would);
    if (event.leaf.result != "success" || m_reached.size() == maxRememberedEndpoints)
        return;
    if (m_reached.insert(event.resource).second)
        m_ports.emplace(endpoint->host, endpoint->port);
    if (would.verdict == Verdict::Deny)
        m_refused.emplace(event.resource, would);
}

bool NetworkReplay::isCutOff(const Facts& event, const std::string& kind, const Endpoint& endpoint,
                             Verdict was)
{
    const auto refused = m_refused.find(endpoint.text());
    if (refused == m_refused.end())
        return false;
    Ruling would = refused->second;
    would.reason = "its connection is refused: " + would.reason;
    m_comparison.compare(event, kind, "any on " + endpoint.text(), was, would);
    return true;
}

void NetworkReplay::request(const Facts& event)
{
    const Verdict unlessAsked = wasDenied(event) ? Verdict::Deny : Verdict::Allow;
    if (isCutOff(event, "request", event.endpoint().value_or(Endpoint{}),
                 wasAsked(event) ? Verdict::Ask : unlessAsked))
        return;
    if (isRedacted(event.resource)) {
        m_comparison.skip(Doubt::Redacted);
        return;
    }
    const RequestLine line = lineOf(event, 2 * maxActionUrlBytes);
    auto [was, would] = byRequestRules(m_policy, event, line);
    const std::string action = event.text("action");
    const bool examined = event.count("status") > 0 && !wasDenied(event);
    if (action.empty() && (examined || was == Verdict::Deny)) {
        if (Ruling asAction = byNewActions(m_policy.traffic, event, line);
            asAction.verdict < would.verdict)
            would = std::move(asAction);
    } else if (!action.empty() && (action != "mcp.call" || wasAsked(event))) {
        // A rule that asks shares the action's prompt, and the action has an event of its own.
        was = std::min(was, Verdict::Ask);
        would.verdict = std::min(would.verdict, Verdict::Ask);
    }
    if (passesThrough(m_policy, line.endpoint))
        would = {Verdict::Allow, "its host is passed through, and not inspected"};
    if (!wasDenied(event) || was == Verdict::Deny || (was == Verdict::Ask && wasAsked(event)))
        m_comparison.compare(event, "request", line.method + ' ' + event.resource, was, would);
    else if (action.empty())
        m_comparison.compareRefusal(would.verdict);
}

void NetworkReplay::action(const Facts& event)
{
    const std::string& name = event.leaf.action;
    const Verdict was = wasDeniedAsAction(event) ? Verdict::Deny : Verdict::Ask;
    if (isCutOff(event, "action", event.endpoint().value_or(Endpoint{}), was))
        return;
    if (isRedacted(event.resource) && name.starts_with("custom.")) {
        m_comparison.skip(Doubt::Redacted);
        return;
    }
    const Ruling would = isStillAnAction(m_policy.traffic, event)
                             ? rulingOnAction(m_policy.traffic, name)
                             : Ruling{Verdict::Allow, "the policy does not make it that action"};
    if (was == Verdict::Ask && wasDenied(event) && !wasAsked(event))
        m_comparison.compareRefusal(would.verdict);
    else
        m_comparison.compare(event, "action", name + ' ' + event.resource, was, would);
}

void NetworkReplay::toolCall(const Facts& event)
{
    if (isRedacted(event.resource)) {
        m_comparison.skip(Doubt::Redacted);
        return;
    }
    const Verdict was =
        wasDeniedAsAction(event) ? Verdict::Deny : recordedVerdict(event).value_or(Verdict::Ask);
    const std::string server = event.text("server");
    // A rule may name the server with its port, which only its connection tells.
    const auto [first, last] = m_ports.equal_range(server);
    const auto rulingAt = [&](const auto& reached) {
        const Endpoint endpoint{server, reached.second};
        return rulingOnTool(m_policy.traffic, {server, endpoint.text()}, event.text("tool"));
    };
    if (first != last && std::next(first) == last
        && isCutOff(event, "tool", {server, first->second}, was))
        return;
    const Ruling would = first == last
                             ? rulingOnTool(m_policy.traffic, {server}, event.text("tool"))
                             : rulingAt(*first);
    if (std::any_of(first, last,
                    [&](const auto& each) { return rulingAt(each).verdict != would.verdict; }))
        m_comparison.skip(Doubt::Incomplete);
    else if (was != Verdict::Deny && wasDenied(event) && !wasAsked(event))
        m_comparison.compareRefusal(would.verdict);
    else
        m_comparison.compare(event, "tool", event.resource, was, would);
}

} // namespace cordon
