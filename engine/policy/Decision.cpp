#include "engine/policy/Decision.h"

#include <algorithm>
#include <tuple>

namespace cordon {
namespace {

using Rules = std::vector<const NetworkRule*>;

bool applies(const NetworkRule& rule, const Endpoint& endpoint)
{
    // Leaving the port out never widens access: it allows the web's ports, and restricts all.
    const bool webOnly =
        rule.verdict == Verdict::Allow && rule.pattern.ports == HostPattern::Ports::Unstated;
    return rule.pattern.covers(endpoint)
           && (!webOnly || endpoint.port == 80 || endpoint.port == 443);
}

Rules matching(const std::vector<NetworkRule>& rules, const Endpoint& endpoint)
{
    Rules found;
    for (const NetworkRule& rule : rules) {
        if (applies(rule, endpoint))
            found.push_back(&rule);
    }
    return found;
}

/// A total order, so that not even the rule that is named depends on the order of rules.
bool yieldsTo(const NetworkRule* left, const NetworkRule* right)
{
    const auto rank = [](const NetworkRule& rule) {
        return std::tuple{!rule.weak,
                          rule.verdict == Verdict::Deny,
                          !rule.pattern.isWildcard(),
                          rule.pattern.host.size(),
                          rule.pattern.ports,
                          rule.verdict == Verdict::Ask,
                          rule.byAdministrator,
                          std::string_view{rule.origin}};
    };
    return rank(*left) < rank(*right);
}

const NetworkRule* winner(const Rules& rules)
{
    return rules.empty() ? nullptr : *std::ranges::max_element(rules, yieldsTo);
}

/// The administrator's layer, taken alone, where it denies or asks.
const NetworkRule* administratorsLimit(const Policy& policy, const Endpoint& endpoint)
{
    Rules rules = matching(policy.network.rules, endpoint);
    std::erase_if(rules, [](const auto* rule) { return !rule->byAdministrator || rule->weak; });
    const NetworkRule* rule = winner(rules);
    return rule && rule->verdict != Verdict::Allow ? rule : nullptr;
}

Decision decisionBy(const NetworkRule& rule)
{
    Decision decision{.verdict = rule.verdict, .rule = rule.text()};
    const bool binding = rule.byAdministrator && !rule.weak;
    decision.reason = (binding ? "the administrator's rule is " : "the rule is ") + decision.rule;
    if (rule.verdict != Verdict::Deny)
        return decision;
    if (binding)
        decision.remedy = "take it up with their administrator";
    else
        decision.remedy = rule.weak ? "add it to network.allow" : "remove that rule";
    return decision;
}

void tighten(Decision& decision, const NetworkRule* limit)
{
    if (limit && limit->verdict <= decision.verdict)
        decision = decisionBy(*limit);
}

Decision privateDenial(const std::string& reason)
{
    return {.verdict = Verdict::Deny,
            .reason = reason + ", and is not marked internal",
            .remedy = "add it to network.internal, or give it a route"};
}

Decision offlineDenial(const std::string& reason)
{
    return {.verdict = Verdict::Deny,
            .reason = "the profile is offline, and " + reason,
            .remedy = "choose another profile, or give it a route to a local server"};
}

bool isInternal(const Policy& policy, const Endpoint& endpoint)
{
    return std::ranges::any_of(policy.network.internal, [&endpoint](const HostPattern& pattern) {
        return pattern.covers(endpoint);
    });
}

std::string_view whyPlainlyNotPublic(const std::string& host, std::span<const IpAddress> own)
{
    if (host == "localhost" || host.ends_with(".localhost"))
        return "a name for this machine";
    const auto address = IpAddress::parse(host);
    return address ? whyNotPublic(*address, own) : std::string_view{};
}

/// Another name for an address gets round no rule that denies the address itself.
const NetworkRule* denialOfAddress(const Policy& policy, const Endpoint& address, bool routed)
{
    Rules rules = matching(policy.network.rules, address);
    std::erase_if(rules, [routed](const NetworkRule* rule) {
        return rule->verdict != Verdict::Deny || rule->weak || rule->pattern.isWildcard()
               || (routed && !rule->byAdministrator);
    });
    return winner(rules);
}

} // namespace

const Route* routeOf(const Policy& policy, const Endpoint& endpoint)
{
    const auto found = std::ranges::find(policy.network.routes, endpoint, &Route::from);
    return found == policy.network.routes.end() ? nullptr : &*found;
}

Decision decide(const Policy& policy, const Endpoint& endpoint, const Circumstances& circumstances)
{
    Rules rules = matching(policy.network.rules, endpoint);
    std::ranges::copy(matching(circumstances.granted, endpoint), std::back_inserter(rules));
    Decision decision{.verdict = Verdict::Ask, .reason = "no rule matches"};
    if (const NetworkRule* rule = winner(rules))
        decision = decisionBy(*rule);
    tighten(decision, administratorsLimit(policy, endpoint));

    const Route* route = routeOf(policy, endpoint);
    if (route && !route->byAdministrator)
        tighten(decision, administratorsLimit(policy, route->to));
    if (policy.offline && decision.verdict != Verdict::Deny) {
        const auto address = route ? IpAddress::parse(route->to.host) : std::nullopt;
        if (!route)
            decision = offlineDenial("it has no route");
        else if (address && whyNotPublic(*address, circumstances.ownAddresses).empty())
            decision = offlineDenial("its route leads to the internet");
    }
    if (!route && decision.verdict != Verdict::Deny && !isInternal(policy, endpoint)) {
        const auto kind = whyPlainlyNotPublic(endpoint.host, circumstances.ownAddresses);
        if (!kind.empty())
            decision = privateDenial("it is " + std::string{kind});
    }
    decision.target = route ? route->to : endpoint;
    decision.routed = route != nullptr;
    return decision;
}

std::optional<Decision> checkAddresses(const Policy& policy, const Endpoint& endpoint,
                                       std::span<const IpAddress> addresses,
                                       std::span<const IpAddress> ownAddresses)
{
    const auto isPublic = [&](const IpAddress& address) {
        return whyNotPublic(address, ownAddresses).empty();
    };
    if (policy.offline && std::ranges::any_of(addresses, isPublic))
        return offlineDenial("its route leads to the internet");
    const Route* route = routeOf(policy, endpoint);
    if (route && route->byAdministrator)
        return std::nullopt;
    const bool mayBePrivate = route || isInternal(policy, endpoint);
    for (const IpAddress& address : addresses) {
        const Endpoint dialled{address.text(), route ? route->to.port : endpoint.port};
        if (const NetworkRule* rule = denialOfAddress(policy, dialled, route != nullptr))
            return decisionBy(*rule);
        // The reason reaches the guest, which is not told the addresses of the user's network.
        if (const auto kind = whyNotPublic(address, ownAddresses); !kind.empty() && !mayBePrivate)
            return privateDenial("it resolves to " + std::string{kind});
    }
    return std::nullopt;
}

bool mayBeGranted(const Policy& policy, const Endpoint& endpoint)
{
    const NetworkRule grant{HostPattern::exactly(endpoint), Verdict::Allow};
    return decide(policy, endpoint, {.granted = {grant}}).verdict == Verdict::Allow;
}

} // namespace cordon
