#include "engine/ssh/SshGrants.h"

#include "engine/ssh/KnownHosts.h"

#include <algorithm>

namespace cordon {
namespace {

void addOnce(std::vector<Endpoint>& hosts, const Endpoint& host)
{
    if (std::ranges::find(hosts, host) == hosts.end())
        hosts.push_back(host);
}

} // namespace

bool isSshGranted(const Policy& policy, const Endpoint& endpoint)
{
    return std::ranges::any_of(policy.traffic.sshHosts, [&](const HostPattern& pattern) {
        return pattern.covers(endpoint)
               && (pattern.ports != HostPattern::Ports::Unstated || endpoint.port == 22);
    });
}

KeyUse keyUseFor(const Policy& policy, const GitRequest& request)
{
    const bool granted = isSshGranted(policy, request.endpoint);
    const std::string repository = request.repository();
    const bool own = std::ranges::any_of(policy.traffic.remotes, [&](const Remote& remote) {
        // A remote on HTTPS is the same repository over SSH, as with a pushInsteadOf.
        return remote.repository == repository
               && (remote.ssh ? remote.endpoint == request.endpoint
                              : granted && remote.endpoint.host == request.endpoint.host);
    });
    if (granted)
        return own ? KeyUse::Granted : KeyUse::AskForRepository;
    return own ? KeyUse::AskForHost : KeyUse::None;
}

std::vector<Endpoint> grantedSshHosts(const Policy& policy, const KnownHosts& known)
{
    std::vector<Endpoint> hosts;
    const auto consider = [&](const Endpoint& host) {
        if (!host.host.starts_with('*') && isSshGranted(policy, host))
            addOnce(hosts, host);
    };
    const auto considerPattern = [&](const HostPattern& pattern) {
        consider({pattern.host,
                  pattern.ports == HostPattern::Ports::One ? pattern.port : std::uint16_t{22}});
    };
    std::ranges::for_each(policy.traffic.sshHosts, considerPattern);
    std::ranges::for_each(policy.network.rules, considerPattern, &NetworkRule::pattern);
    std::ranges::for_each(policy.network.routes, consider, &Route::from);
    for (const Remote& remote : policy.traffic.remotes) {
        if (remote.ssh)
            consider(remote.endpoint);
    }
    std::ranges::for_each(known.named(), consider);
    return hosts;
}

std::string knownHostsForGuest(const Policy& policy, const KnownHosts& known)
{
    std::vector<Endpoint> hosts = grantedSshHosts(policy, known);
    for (const Remote& remote : policy.traffic.remotes) {
        if (remote.ssh)
            addOnce(hosts, remote.endpoint);
    }
    std::string lines;
    for (const Endpoint& host : hosts)
        lines += known.linesFor(host);
    return lines;
}

} // namespace cordon
