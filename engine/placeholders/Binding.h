#pragma once

// Where a secret may go. Pure, so that the daemon and the warden agree.

#include "engine/policy/Policy.h"

namespace cordon {

/// A host without a port is bound on ports 80 and 443, and on any that has a route.
[[nodiscard]] bool binds(const Policy& policy, const SecretBinding& secret,
                         const Endpoint& endpoint);

/// Whether a bound secret may go there without TLS: the user named the port or routed it, and it
/// leads to this machine, a private address or a name that is marked internal.
[[nodiscard]] bool mayGoInClear(const Policy& policy, const SecretBinding& secret,
                                const Endpoint& endpoint);

} // namespace cordon
