#pragma once

#include "engine/base/Files.h"

#include <vector>

namespace cordon::guest {

/// A place for a share in a guest whose root is sealed and whose agent is at work. The root stays
/// sealed throughout, and no link is followed: the agent could have pointed one at the system.
/// Calls block.
class MountPoint {
public:
    explicit MountPoint(Path path) : m_path{std::move(path)} {}

    [[nodiscard]] const Path& path() const { return m_path; }

    /// Makes the folders that are missing. `fuse` is the share's opened /dev/fuse. Returns its top
    /// folder, or throws.
    [[nodiscard]] Fd mount(int fuse);
    /// Fails the share's requests, where the kernel allows that.
    void abort() const;
    /// Even while it is in use. Removes the folders that were made, if they are empty.
    void unmount();

private:
    [[nodiscard]] Fd enter(Fd folder, const std::string& name);

    const Path m_path;
    /// Each folder that was made, outermost first: its parent and its name.
    std::vector<std::pair<Fd, std::string>> m_made;
    Fd m_mount;
};

} // namespace cordon::guest
