#pragma once

#include "engine/inspect/Inspector.h"

namespace cordon {

/// What the guest's SSH_AUTH_SOCK leads to. It takes one binding for each connection, and passes
/// only a listing or a login for that session on to the engine, which checks them again.
[[nodiscard]] std::unique_ptr<HostService> makeAgentFilter(Overseer& overseer);

} // namespace cordon
