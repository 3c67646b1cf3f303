#pragma once

#include "engine/files/Nodes.h"

namespace cordon {

/// Notices the host's changes in the folders that the guest knows, so that the guest may cache
/// them. Where the system grants no more watches, a folder is simply not cached.
class HostWatcher {
public:
    static constexpr std::size_t maxWatches = 16384;

    /// `name` is empty for the folder itself. `renamed`: the name came, went or moved.
    using Changed = std::function<void(Node& folder, std::string_view name, bool renamed)>;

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
