#pragma once

#include "engine/client/Client.h"

namespace cordon::cli {

/// A connection to the engine, started if need be, that prints the progress of long calls.
[[nodiscard]] Client connectToEngine();

/// The parameter `ssh`: the agent and the home of this process, which the engine may not share.
[[nodiscard]] Json describeSsh();

} // namespace cordon::cli
