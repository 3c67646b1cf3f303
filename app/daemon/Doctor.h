#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/base/Paths.h"

namespace cordon {

class MicroVm;

/// The result of engine.doctor: whether this machine can run sandboxes, and what to do if not.
/// Blocks.
[[nodiscard]] Json examine(const Paths& paths, MicroVm& microVm);

} // namespace cordon
