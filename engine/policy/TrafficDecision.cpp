#include "engine/policy/TrafficDecision.h"

#include "engine/policy/Decision.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace cordon {
namespace {

auto rankOf(const RequestRule& rule)
{
    const RequestPattern& pattern = rule.pattern;
    const auto literal = std::accumulate(
        pattern.parts.begin(), pattern.parts.end(), std::ptrdiff_t{}, [](auto sum, auto& part) {
            return sum + (part == "**" ? 0 : std::ssize(part) + 1 - std::ranges::count(part, '*'));
        });
    return std::tuple{!rule.weak,
                      rule.verdict == Verdict::Deny,
                      !pattern.host.isWildcard(),
                      pattern.host.host.size(),
                      literal,
                      !pattern.methods.empty(),
                      pattern.host.ports,
                      rule.verdict == Verdict::Ask,
                      rule.byAdministrator,
                      std::string_view{rule.origin}};
}

auto rankOf(const NamedRule& rule)
{
    return std::tuple{rule.verdict == Verdict::Deny,
                      std::ssize(rule.pattern) - std::ranges::count(rule.pattern, '*'),
                      rule.verdict == Verdict::Ask,
                      rule.byAdministrator,
                      std::string_view{rule.origin},
                      std::string_view{rule.pattern}};
}

/// The highest in rank, unless the administrator's rules, taken alone, are stricter.
template <typename Rule>
const Rule* winner(const std::vector<Rule>& rules, const auto& matches, const auto& isBinding)
{
    const Rule* best = nullptr;
    const Rule* administrators = nullptr;
    for (const Rule& rule : rules) {
        if (!matches(rule))
            continue;
        if (best == nullptr || rankOf(*best) < rankOf(rule))
            best = &rule;
        if (isBinding(rule)
            && (administrators == nullptr || rankOf(*administrators) < rankOf(rule)))
            administrators = &rule;
    }
    return administrators != nullptr && administrators->verdict < best->verdict ? administrators
                                                                                : best;
}

bool binds(const RequestRule& rule)
{
    return rule.byAdministrator && !rule.weak;
}

bool applies(const RequestRule& rule, const RequestLine& line)
{
    using Reading = RequestPattern::Reading;
    return rule.pattern.covers(line,
                               rule.verdict == Verdict::Allow ? Reading::Narrow : Reading::Wide);
}

/// Where a route that is not the administrator's leads. Null if there is none.
const Endpoint* routeTarget(const Policy& policy, const Endpoint& endpoint)
{
    const Route* route = routeOf(policy, endpoint);
    return route == nullptr || route->byAdministrator ? nullptr : &route->to;
}

const RequestRule* ruleFor(const Policy& policy, const RequestLine& line)
{
    const auto& rules = policy.traffic.requests;
    const RequestRule* rule =
        winner(rules, [&line](const auto& each) { return applies(each, line); }, binds);
    const Endpoint* target = routeTarget(policy, line.endpoint);
    if (target == nullptr)
        return rule;
    // Another name for a host gets round none of the administrator's rules for it.
    RequestLine routed = line;
    routed.endpoint = *target;
    const RequestRule* limit = winner(
        rules, [&routed](const auto& each) { return binds(each) && applies(each, routed); }, binds);
    const bool holds = limit != nullptr && limit->verdict != Verdict::Allow
                       && (rule == nullptr || limit->verdict <= rule->verdict);
    return holds ? limit : rule;
}

std::string textOf(const RequestRule& rule)
{
    return std::string{nameOf(rule.verdict)} + ' ' + rule.pattern.text() + " (" + rule.origin + ')';
}

/// Whether some endpoint is covered by both.
bool overlap(const HostPattern& one, const HostPattern& other)
{
    const auto reaches = [](const HostPattern& wide, const HostPattern& narrow) {
        return wide.covers(
            {narrow.host, narrow.ports == HostPattern::Ports::One ? narrow.port : wide.port});
    };
    return reaches(one, other) || reaches(other, one);
}

} // namespace

RequestDecision decideRequest(const Policy& policy, const RequestLine& line)
{
    const RequestRule* rule = ruleFor(policy, line);
    if (rule == nullptr)
        return {{.verdict = Verdict::Allow, .reason = "no rule for requests matches"}};
    RequestDecision decision{{.verdict = rule->verdict}};
    decision.rule = textOf(*rule);
    decision.reason =
        (binds(*rule) ? "the administrator's rule is " : "the rule is ") + decision.rule;
    decision.onlyIfItWrites = rule->weak && rule->verdict == Verdict::Ask;
    if (decision.onlyIfItWrites)
        decision.reason = rule->origin + " allows only reading there";
    if (rule->verdict == Verdict::Deny)
        decision.remedy = binds(*rule) ? "take it up with their administrator" : "remove that rule";
    return decision;
}

bool hasRequestRules(const Policy& policy, const Endpoint& endpoint)
{
    const Endpoint* target = routeTarget(policy, endpoint);
    return std::ranges::any_of(policy.traffic.requests, [&](const RequestRule& rule) {
        const HostPattern& host = rule.pattern.host;
        return rule.verdict != Verdict::Allow
               && (host.covers(endpoint)
                   || (target != nullptr && binds(rule) && host.covers(*target)));
    });
}

bool passesThrough(const Policy& policy, const Endpoint& endpoint)
{
    const auto covers = [&endpoint](const HostPattern& host) { return host.covers(endpoint); };
    if (std::ranges::none_of(policy.traffic.passThrough, covers))
        return false;
    const Endpoint* target = routeTarget(policy, endpoint);
    return whyInspected(policy, HostPattern::exactly(endpoint)).empty()
           && (target == nullptr || whyInspected(policy, HostPattern::exactly(*target)).empty());
}

std::string whyInspected(const Policy& policy, const HostPattern& hosts)
{
    for (const SecretBinding& secret : policy.traffic.secrets) {
        for (const HostPattern& host : secret.hosts) {
            if (overlap(host, hosts))
                return "the secret " + secret.name + " is bound to " + host.text() + " ("
                       + secret.origin + ')';
        }
    }
    for (const OwnAction& action : policy.traffic.ownActions) {
        if (overlap(action.pattern.host, hosts))
            return "the action " + action.name + " covers " + action.pattern.text() + " ("
                   + action.origin + ')';
    }
    for (const RequestRule& rule : policy.traffic.requests) {
        if (!rule.weak && overlap(rule.pattern.host, hosts))
            return "a rule for requests applies: " + textOf(rule);
    }
    return {};
}

const NamedRule* decideAmong(const std::vector<NamedRule>& rules,
                             const std::function<bool(const NamedRule&)>& matches)
{
    return winner(rules, matches, [](const NamedRule& rule) { return rule.byAdministrator; });
}

} // namespace cordon
