#pragma once

#include "engine/inspect/Inspector.h"

namespace cordon {

/// Counts the tokens of a sandbox's model calls, and holds calls past `tokensPerDay` unless that is
/// 0. `overseer` must outlive it.
[[nodiscard]] std::unique_ptr<Inspector>
makeCounting(Overseer& overseer, std::uint64_t tokensPerDay, Clock clock = systemNow);

} // namespace cordon
