#include "engine/policy/TrafficDecision.h"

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
const Rule* winner(const std::vector<Rule>& rules, auto matches, auto binds)
{
    const Rule* best = nullptr;
    const Rule* administrators = nullptr;
    for (const Rule& rule : rules) {
        if (!matches(rule))
            continue;
        if (best == nullptr || rankOf(*best) < rankOf(rule))
            best = &rule;
        if (binds(rule) && (administrators == nullptr || rankOf(*administrators) < rankOf(rule)))
            administrators = &rule;
    }
    return administrators != nullptr && administrators->verdict < best->verdict ? administrators
                                                                                : best;
}

} // namespace

RequestDecision decideRequest(const Policy& policy, const RequestLine& line)
{
    using Reading = RequestPattern::Reading;
    const auto binds = [](const RequestRule& rule) { return rule.byAdministrator && !rule.weak; };
    const RequestRule* rule = winner(
        policy.traffic.requests,
        [&line](const RequestRule& each) {
            return each.pattern.covers(line, each.verdict == Verdict::Allow ? Reading::Narrow
                                                                            : Reading::Wide);
        },
        binds);
    if (rule == nullptr)
        return {{.verdict = Verdict::Allow, .reason = "no rule for requests matches"}};
    RequestDecision decision{{.verdict = rule->verdict}};
    decision.rule =
        std::string{nameOf(rule->verdict)} + ' ' + rule->pattern.text() + " (" + rule->origin + ')';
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
    return std::ranges::any_of(policy.traffic.requests, [&endpoint](const RequestRule& rule) {
        return rule.verdict != Verdict::Allow && rule.pattern.host.covers(endpoint);
    });
}

bool passesThrough(const Policy& policy, const Endpoint& endpoint)
{
    const auto covers = [&endpoint](const HostPattern& host) { return host.covers(endpoint); };
    const auto restricts = [&](const RequestRule& rule) {
        return !rule.weak && rule.verdict != Verdict::Allow && covers(rule.pattern.host);
    };
    return std::ranges::any_of(policy.traffic.passThrough, covers)
           && std::ranges::none_of(policy.traffic.requests, restricts);
}

const NamedRule* decideAmong(const std::vector<NamedRule>& rules,
                             const std::function<bool(const NamedRule&)>& matches)
{
    return winner(rules, matches, [](const NamedRule& rule) { return rule.byAdministrator; });
}

} // namespace cordon
