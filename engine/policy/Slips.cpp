#include "engine/policy/Slips.h"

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

} // namespace

std::vector<std::string> slipsIn(const Policy& policy)
{
    Warnings warnings = unreachableAddresses(policy);
    std::ranges::move(inspectedAnyway(policy), std::back_inserter(warnings));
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
