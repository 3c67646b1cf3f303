#pragma once

#include "engine/inspect/Inspector.h"
#include "engine/ssh/PushGuard.h"

namespace cordon {

/// Makes a pipe, within the sandbox's limits, of a socket that leads outside.
using OutsidePipe = std::function<std::unique_ptr<Pipe>(Fd)>;

/// What the guest's git reaches in place of ssh. The engine runs the host's ssh; this carries git's
/// own protocol between the two, and holds a push.
[[nodiscard]] std::unique_ptr<HostService>
makeGitOverSsh(Loop& loop, PushGuard::Surroundings surroundings, OutsidePipe outsidePipe);

} // namespace cordon
