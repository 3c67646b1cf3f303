#pragma once

// What a run may still write to the host: one number in a file, which its warden and the servers
// of its granted mounts all map.

#include "engine/base/Files.h"

#include <cstdint>

namespace cordon {

void createWriteBudget(const Path& file, std::uint64_t bytes);
/// For the life of the process. Throws.
[[nodiscard]] std::uint64_t* mapWriteBudget(const Path& file);

} // namespace cordon
