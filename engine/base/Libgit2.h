#pragma once

#include <git2/global.h>

namespace cordon {

/// On first use, because a sandbox that never needs it should not pay for it at its start.
inline void startLibgit2()
{
    [[maybe_unused]] static const int started = git_libgit2_init();
}

} // namespace cordon
