#pragma once

#include "engine/files/Nodes.h"

namespace cordon {

/// Notices the host's changes in the folders that the guest knows, so that the guest may cache
/// them. Where the system grants no more watches, a folder is simply not cached.
class HostWatcher {
public:
    static constexpr std::size_t maxWatches = 16384;

    /// The numbers are those of the hint that the guest gets.
    enum class Kind : std::uint8_t { Changed = 1, Created, Deleted };
    struct Change {
        Node& folder;
        /// Empty for the folder itself.
        std::string_view name;
        Kind kind;
        bool isFolder;
    };
    using Changed = std::function<void(const Change&)>;

    HostWatcher();

    /// Readable when there are changes. Negative if nothing can be watched.
    [[nodiscard]] int descriptor() const { return m_inotify.get(); }
    void watch(Node& folder, const Fd& opened);
    void unwatch(Node& folder);
    void drain(const Changed& changed);

private:
    Fd m_inotify;
    std::unordered_map<int, Node*> m_folders;
};

} // namespace cordon
