#pragma once

#include "engine/base/SshSettings.h"

namespace cordon {

struct Plan;
struct Policy;

/// Points the guest's git and ssh at the gate, and gives it the public keys of the hosts it may
/// meet. Blocks.
void addSshToPlan(Plan& plan, const Policy& policy, const SshSettings& settings);

} // namespace cordon
