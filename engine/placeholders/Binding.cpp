#include "engine/placeholders/Binding.h"

#include "engine/policy/Decision.h"
#include "engine/policy/IpAddress.h"

#include <algorithm>

namespace cordon {
namespace {

bool isNearby(const Policy& policy, const Endpoint& endpoint)
{
    if (const auto address = IpAddress::parse(endpoint.host))
        return !whyNotPublic(*address).empty();
    return endpoint.host == "localhost"
           || std::ranges::any_of(policy.network.internal,
                                  [&](const HostPattern& host) { return host.covers(endpoint); });
}

} // namespace

bool binds(const Policy& policy, const SecretBinding& secret, const Endpoint& endpoint)
{
    return std::ranges::any_of(secret.hosts, [&](const HostPattern& host) {
        return host.covers(endpoint)
               && (host.ports != HostPattern::Ports::Unstated || endpoint.port == 80
                   || endpoint.port == 443 || routeOf(policy, endpoint) != nullptr);
    });
}

bool mayGoInClear(const Policy& policy, const SecretBinding& secret, const Endpoint& endpoint)
{
    if (const Route* route = routeOf(policy, endpoint))
        return isNearby(policy, route->to);
    return isNearby(policy, endpoint)
           && std::ranges::any_of(secret.hosts, [&](const HostPattern& host) {
                  return host.ports == HostPattern::Ports::One && host.covers(endpoint);
              });
}

} // namespace cordon
