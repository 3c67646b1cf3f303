#pragma once

// Pure: the same input gives the same decision, in whatever order the rules come.

#include "engine/policy/IpAddress.h"
#include "engine/policy/Policy.h"

namespace cordon {

struct Decision {
    Verdict verdict = Verdict::Deny;
    std::string rule;   ///< The deciding rule as text; empty if none decided.
    std::string reason; ///< A clause for people: "no rule matches".
    std::string remedy; ///< For a denial, what the user could do: "remove that rule".
    Endpoint target;    ///< What to dial: the endpoint itself, or where its route leads.
    bool routed = false;
};

/// What is known beside the policy.
struct Circumstances {
    std::vector<NetworkRule> granted; ///< Rules that approvals made.
    std::vector<IpAddress> ownAddresses;
};

/// Decides by name, before any lookup.
[[nodiscard]] Decision decide(const Policy& policy, const Endpoint& endpoint,
                              const Circumstances& circumstances = {});

/// The denial, if an endpoint that passed by name must not be dialled at one of these addresses.
[[nodiscard]] std::optional<Decision> checkAddresses(const Policy& policy, const Endpoint& endpoint,
                                                     std::span<const IpAddress> addresses,
                                                     std::span<const IpAddress> ownAddresses);

/// Whether a rule made by an approval would stop the asking for this endpoint.
[[nodiscard]] bool mayBeGranted(const Policy& policy, const Endpoint& endpoint);

/// Null if there is none.
[[nodiscard]] const Route* routeOf(const Policy& policy, const Endpoint& endpoint);

} // namespace cordon
