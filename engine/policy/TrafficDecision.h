#pragma once

// Pure, like Decision.h.

#include "engine/policy/Decision.h"

#include <functional>

namespace cordon {

struct RequestDecision : Decision {
    /// It asks only because a preset keeps the host to reading.
    bool onlyIfItWrites = false;
};

/// The request stage. With no matching rule it allows.
[[nodiscard]] RequestDecision decideRequest(const Policy& policy, const RequestLine& line);
[[nodiscard]] bool hasRequestRules(const Policy& policy, const Endpoint& endpoint);

/// Marked so, and no secret, own action or explicit request rule needs its requests read.
[[nodiscard]] bool passesThrough(const Policy& policy, const Endpoint& endpoint);
/// What needs the requests to any of these hosts read, as a clause. Empty if nothing does.
[[nodiscard]] std::string whyInspected(const Policy& policy, const HostPattern& hosts);

/// Among the rules that `matches` picks: a denial wins; then the longest pattern, ask on a tie;
/// and the administrator's ask holds. Null if none is picked.
[[nodiscard]] const NamedRule* decideAmong(const std::vector<NamedRule>& rules,
                                           const std::function<bool(const NamedRule&)>& matches);

} // namespace cordon
