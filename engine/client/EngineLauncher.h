#pragma once

#include "engine/base/Paths.h"

namespace cordon {

/// A connection to the engine, which is started first if none runs. Blocks until it answers, and
/// throws with the engine's own words if it cannot start.
[[nodiscard]] Fd connectOrStartEngine(const Paths& paths,
                                      const Path& program = siblingProgram("cordond"));

} // namespace cordon
