#pragma once

#include "engine/inspect/Inspector.h"

namespace cordon {

struct Policy;

/// Refuses what the policy's request rules deny, and leaves a doubt where they ask.
[[nodiscard]] std::unique_ptr<Inspector> makeRequestRules(const Policy& policy);

/// Asks about a request whose doubts no earlier filter has put to the user.
[[nodiscard]] std::unique_ptr<Inspector> makeDoubtAsker(Overseer& overseer);

} // namespace cordon
