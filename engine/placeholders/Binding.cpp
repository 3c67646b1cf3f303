#include "engine/placeholders/Binding.h"

#include "engine/policy/IpAddress.h"

#include <algorithm>

namespace cordon {
namespace {

const Route* routeFrom(const Policy& policy, const Endpoint& endpoint)
{
    const auto found = std::ranges::find(policy.network.routes, endpoint, &Route::from);
    return found == policy.network.routes.end() ? nullptr : &*found;
}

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
                   || endpoint.port == 443 || routeFrom(policy, endpoint) != nullptr);
    });
}

bool mayGoInClear(const Policy& policy, const SecretBinding& secret, const Endpoint& endpoint)
{
    if (const Route* route = routeFrom(policy, endpoint))
        return isNearby(policy, route->to);
    return isNearby(policy, endpoint)
           && std::ranges::any_of(secret.hosts, [&](const HostPattern& host) {
                  return host.ports == HostPattern::Ports::One && host.covers(endpoint);
              });
}

} // namespace cordon
