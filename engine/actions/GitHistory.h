#pragma once

#include "engine/actions/GitObjects.h"
#include "engine/actions/GitPush.h"
#include "engine/files/ProtectedPaths.h"

namespace cordon {

/// What the objects prove about one ref's update. What they do not prove is empty.
struct Course {
    std::optional<std::size_t> commits;
    std::optional<bool> rewrites;
    /// "1a2b3c4 Fix the cart", for the newest few.
    std::vector<std::string> subjects;
    /// Those that the commits change, which may be fewer than all unless `pathsChecked`.
    std::map<std::string, Protection> protectedPaths;
    bool pathsChecked = false;
};

/// For an update that is no deletion. A new ref's commits are those that `serverTips` lack.
[[nodiscard]] Course traceUpdate(GitObjects& objects, const RefUpdate& update,
                                 const std::optional<std::vector<std::string>>& serverTips,
                                 const ProtectedPaths& protectedPaths);

} // namespace cordon
