#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/image/Image.h"

namespace cordon {

/// The result of engine.bench: how long `cordon` takes to run `true` here, in each way, from its
/// start to its exit. Blocks.
[[nodiscard]] Json measureStartTimes(const Paths& paths, int rounds, const Progress& progress);

} // namespace cordon
