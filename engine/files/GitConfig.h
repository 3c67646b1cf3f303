#pragma once

#include "engine/base/Files.h"

#include <vector>

namespace cordon {

/// The paths that a repository's configuration makes git run or obey, as written there.
struct GitPointers {
    /// Relative to the working tree.
    std::vector<std::string> hookFolders;
    /// Relative to the configuration file.
    std::vector<std::string> includes;
    std::vector<std::string> workTrees;
};

/// A file that is missing or unreadable points nowhere.
[[nodiscard]] GitPointers readGitPointers(const Path& configFile);

} // namespace cordon
