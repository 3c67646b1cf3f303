#pragma once

#include "engine/io/Loop.h"

#include <cstdint>

namespace cordon::guest {

/// A container's memory limit. An ordinary user has no cgroup to set one in, so this adds up the
/// container's processes four times a second and, past the limit, kills the largest.
class MemoryGuard {
public:
    MemoryGuard(Loop& loop, std::uint64_t limitBytes);

private:
    void check();

    Timer m_timer;
    std::uint64_t m_limitBytes;
};

} // namespace cordon::guest
