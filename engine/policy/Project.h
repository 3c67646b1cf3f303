#pragma once

#include "engine/base/Files.h"

#include <string>

namespace cordon {

/// A git repository with all its worktrees, or else a folder.
struct Project {
    std::string name;
    Path root;       ///< The main working tree, or a bare repository's folder.
    std::string key; ///< Short, stable hex of `root`, fit for a folder's name.
};

/// Blocks. A folder joins another's project only if that repository lists it as its worktree.
/// Throws InvalidInput unless `workspace` is a folder.
[[nodiscard]] Project projectOf(const Path& workspace);

} // namespace cordon
