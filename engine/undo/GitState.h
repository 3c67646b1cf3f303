#pragma once

// Reads a workspace's repository with libgit2, which runs nothing that the repository names.
// `record` is the folder of an undo record. Every call blocks.

#include "engine/files/Tree.h"

#include <vector>

namespace cordon {

/// A protected path whose content in git differs from both its start and the working tree.
struct Smuggled {
    std::string path;
    /// "the index", or the name of a reference.
    std::string where;
};

struct GitFindings {
    std::vector<Smuggled> smuggled;
    /// Why the repository could not be checked, or nothing.
    std::string problem;
};

/// Notes the references and the index, for findSmuggled.
void noteGitStart(const Path& record, const Path& workspace);
/// Which tree holds a path of the working tree, where that is not simply the workspace.
using TreeOfPath = std::function<const Tree&(const std::string& path)>;
[[nodiscard]] GitFindings findSmuggled(const Path& record, const Path& workspace,
                                       const std::vector<std::string>& locked,
                                       const TreeOfPath& workingTree = {});

/// A mere `git status` rewrites the index. These tell that from an edit of what it lists.
void noteIndex(const Path& record, const Path& workspace);
void forgetIndex(const Path& record);
[[nodiscard]] bool isNotedIndex(const Path& record, const Path& file);
[[nodiscard]] bool isUneditedIndex(const Path& record, const Path& file);
/// Whether two indexes, given as their bytes, can be read and list the same.
[[nodiscard]] bool listTheSame(std::string_view index, std::string_view other);
/// Empty if the workspace has no repository that can be read.
[[nodiscard]] Path indexFileOf(const Path& workspace);

/// The first paths that the index lists; none if it cannot be read.
[[nodiscard]] std::vector<std::string> trackedPaths(const Path& workspace, std::size_t most);
/// The folder that holds the repository's hooks and config; empty if there is none.
[[nodiscard]] Path commonGitFolder(const Path& workspace);

} // namespace cordon
