#pragma once

#include "engine/files/Nodes.h"

namespace cordon {

/// Notices the host's changes in the folders that the guest knows, so that the guest may cache
/// them. Where the system grants no more watches, a folder is simply not cached.
class HostWatcher {
public:
    static constexpr std::size_t maxWatches = 16384;

    /// The numbers are those of the hint that the guest gets, which is never Closed.
    enum class Kind : std::uint8_t { Changed = 1, Created, Deleted, Closed };
    struct Change {
        Node& folder;
        /// Empty for the folder itself.
        std::string_view name;
        Kind kind;
        bool isFolder;
        /// The same in both halves of a rename, and otherwise 0.
        std::uint32_t move;
    };
    using Changed = std::function<void(const Change&)>;

    explicit HostWatcher(const Fd& root);

    /// False on a filesystem that can change without this kernel.
    [[nodiscard]] bool seesEverything() const { return m_local; }

    /// Readable when there are changes. Negative if nothing can be watched.
    [[nodiscard]] int descriptor() const { return m_inotify.get(); }
    void watch(Node& folder, const Fd& opened);
    void unwatch(Node& folder);
    /// False if the kernel has dropped events.
    [[nodiscard]] bool drain(const Changed& changed);

private:
    Fd m_inotify;
    bool m_local;
    std::unordered_map<int, Node*> m_folders;
};

} // namespace cordon
