#pragma once

#include "engine/files/Tree.h"

#include <unordered_map>
#include <unordered_set>

namespace cordon {

/// Reports, by path, the entries that change in chosen folders of a tree. Past the limit, or where
/// the system grants no more watches, a folder is not watched.
class FolderWatcher {
public:
    static constexpr std::size_t maxWatches = 16384;

    /// `tree` must outlive it.
    explicit FolderWatcher(const Tree& tree);

    /// Readable when there are changes. Negative if nothing can be watched.
    [[nodiscard]] int descriptor() const { return m_inotify.get(); }
    /// Throws Errno.
    void watch(const std::string& folder);
    /// False if some changes were lost.
    bool drain(const std::function<void(const std::string& path)>& changed);

private:
    const Tree& m_tree;
    Fd m_inotify;
    std::unordered_set<std::string> m_tried;
    std::unordered_map<int, std::string> m_folders;
};

} // namespace cordon
