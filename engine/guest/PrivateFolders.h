#pragma once

#include "engine/base/Files.h"
#include "engine/base/Glob.h"

#include <map>
#include <mutex>
#include <optional>

namespace cordon::guest {

/// Puts the workspace's private folders on this guest's own disk, by mounting a folder of the disk
/// over each as it is made. That is for speed alone: whatever slips past is served by the host,
/// which keeps it out of the user's files all the same.
///
/// Calls may wait for the host, so they come from any thread but the loop's. Those that stand in
/// for a system call return its error number or 0, or nothing if the call should go on as it is.
class PrivateFolders {
public:
    /// `roots` are the places where the workspace is mounted.
    PrivateFolders(std::vector<Path> roots, const std::vector<std::string>& patterns);

    [[nodiscard]] std::optional<int> make(const Path& path, mode_t mode);
    [[nodiscard]] std::optional<int> remove(const Path& path);
    [[nodiscard]] std::optional<int> move(const Path& from, const Path& to);

    /// Notes where the folders are now, and mounts those of an earlier start, and those that the
    /// kernel dropped with its memory of a folder above them.
    void refresh();

private:
    struct Mount {
        Path lastPlace;
        /// Follows it through the renames of folders above.
        Fd root;
    };

    /// The path below the first root, if it is private and the folder above it is not.
    [[nodiscard]] std::optional<Path> topOf(const Path& path) const;
    [[nodiscard]] std::optional<std::string> mountedAt(const Path& top);
    void mount(const std::string& name, const Path& top);

    const std::vector<Path> m_roots;
    std::vector<Glob> m_patterns;
    std::recursive_mutex m_mutex;
    /// By the name of their folder on the disk.
    std::map<std::string, Mount> m_mounts;
};

} // namespace cordon::guest
