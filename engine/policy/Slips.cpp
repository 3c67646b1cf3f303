#include "engine/policy/Slips.h"

#include "engine/base/Spelling.h"
#include "engine/base/Text.h"
#include "engine/policy/TrafficDecision.h"

#include <algorithm>

namespace cordon {
namespace {

using Warnings = std::vector<std::string>;

constexpr std::size_t maxOfAKind = 5;

/// Allowing a local server's address looks as if it were enough.
Warnings unreachableAddresses(const Policy& policy)
{
    const Policy reach{.network = {{}, policy.network.internal, policy.network.routes}};
    Warnings warnings;
    std::size_t tried = 0;
    for (const NetworkRule& rule : policy.network.rules) {
        const HostPattern& pattern = rule.pattern;
        if (rule.verdict != Verdict::Allow || rule.weak || pattern.ports != HostPattern::Ports::One)
            continue;
        const Endpoint endpoint{pattern.host, pattern.port};
        if (!decide({}, endpoint).remedy.empty() && tried++ < maxOfAKind) {
            if (const auto decision = decide(reach, endpoint); !decision.remedy.empty())
                warnings.push_back(rule.text() + " is not enough: " + decision.reason + "; "
                                   + decision.remedy);
        }
    }
    return warnings;
}

Warnings inspectedAnyway(const Policy& policy)
{
    Warnings warnings;
    for (const HostPattern& host : policy.traffic.passThrough) {
        if (const std::string reason = whyInspected(policy, host); !reason.empty())
            warnings.push_back("pass_through " + host.text() + " does not hold where " + reason);
        if (warnings.size() == maxOfAKind)
            break;
    }
    return warnings;
}

/// Why a valid rule would miss what it was probably meant for; or empty.
std::string flawOf(const RequestPattern& pattern, Verdict verdict)
{
    const std::vector<std::string> usual{"get",   "head",   "post",   "put",
                                         "patch", "delete", "options"};
    for (const std::string& method : pattern.methods) {
        const auto meant = nearestWord(asciiLower(method), usual);
        if (meant && *meant != asciiLower(method))
            return "no client sends " + method + "; did you mean " + *meant + '?';
    }
    for (const std::string& part : pattern.parts) {
        if (part.starts_with('{') || part.starts_with(':') || part.starts_with('<'))
            return printable(part) + " matches only itself; write * for any one part";
    }
    return pattern.parts.empty() && verdict != Verdict::Allow
               ? "it covers only the path /; leave the slash out for every path"
               : "";
}

Warnings rulesThatMiss(const Traffic& traffic)
{
    Warnings warnings;
    const auto add = [&](const std::string& origin, const std::string& rule,
                         const std::string& flaw) {
        if (!flaw.empty() && warnings.size() < maxOfAKind)
            warnings.push_back(origin + ": " + printable(rule) + ": " + flaw);
    };
    for (const RequestRule& rule : traffic.requests) {
        if (!rule.weak)
            add(rule.origin, rule.pattern.text(), flawOf(rule.pattern, rule.verdict));
    }
    for (const OwnAction& action : traffic.ownActions)
        add(action.origin, action.pattern.text(), flawOf(action.pattern, Verdict::Ask));
    for (const NamedRule& rule : traffic.commands) {
        if (rule.pattern.find_first_of("|;&\"'") != std::string::npos)
            add(rule.origin, rule.pattern,
                "a rule names one program and its words, with no quotes or operators of a shell");
    }
    for (const NamedRule& rule : traffic.deniedActions) {
        const auto named = [&rule](const OwnAction& action) {
            return matchesWildcards(rule.pattern, "custom." + action.name);
        };
        if (rule.pattern.starts_with("custom.") && std::ranges::none_of(traffic.ownActions, named))
            add(rule.origin, rule.pattern, "no [[action]] has that name");
    }
    return warnings;
}

} // namespace

std::vector<std::string> slipsIn(const Policy& policy)
{
    Warnings warnings = unreachableAddresses(policy);
    std::ranges::move(inspectedAnyway(policy), std::back_inserter(warnings));
    std::ranges::move(rulesThatMiss(policy.traffic), std::back_inserter(warnings));
    if (const auto& proxy = policy.traffic.proxy;
        proxy && proxy->user.empty() && !proxy->passwordSecret.empty())
        warnings.emplace_back("network.proxy_password needs a user, as in http://user@proxy:3128");
    return warnings;
}

std::vector<std::string> slipsIn(const Policy& policy, const Path& workspace)
{
    Warnings warnings;
    // A leading slash means the workspace's root, so the host's own path would match nothing.
    const Policy::Files& files = policy.files;
    for (const auto* list : {&files.locked, &files.hidden, &files.watched, &files.privatePaths}) {
        for (const std::string& pattern : *list) {
            if (pattern.starts_with(workspace.relative_path().native() + '/'))
                warnings.push_back("the file pattern /" + pattern
                                   + " is taken from the workspace's root; leave out "
                                   + printable(workspace.native()));
        }
    }
    const auto check = [&](const std::vector<std::string>& command) {
        const auto found = std::ranges::find_if(command, [&](const std::string& word) {
            return word.starts_with('/') && isWithin(word, workspace) && Path{word} != workspace;
        });
        if (found != command.end())
            warnings.push_back("a command that runs on the host names " + printable(*found)
                               + ", which a sandbox can change; keep it outside the workspace");
    };
    for (const SecretBinding& secret : policy.traffic.secrets)
        check(secret.command);
    for (const McpServer& server : policy.traffic.mcpServers)
        check(server.command);
    return warnings;
}

std::string firstFew(std::vector<std::string> items)
{
    if (items.size() > maxOfAKind) {
        items[maxOfAKind] = "and " + std::to_string(items.size() - maxOfAKind) + " more";
        items.resize(maxOfAKind + 1);
    }
    return join(items, ", ");
}

} // namespace cordon
