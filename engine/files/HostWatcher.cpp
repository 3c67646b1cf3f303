#include "engine/files/HostWatcher.h"

#include "engine/files/Inotify.h"

#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/statfs.h>

#include <algorithm>
#include <array>

namespace cordon {
namespace {

constexpr std::uint32_t nameEvents = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;

HostWatcher::Kind kindOf(std::uint32_t mask)
{
    if ((mask & (IN_CREATE | IN_MOVED_TO)) != 0)
        return HostWatcher::Kind::Created;
    if ((mask & IN_CLOSE_WRITE) != 0)
        return HostWatcher::Kind::Closed;
    return (mask & nameEvents) != 0 ? HostWatcher::Kind::Deleted : HostWatcher::Kind::Changed;
}

bool isLocal(const Fd& folder)
{
    constexpr long zfsMagic = 0x2fc12fc1;
    constexpr std::array<long, 7> local{EXT4_SUPER_MAGIC, BTRFS_SUPER_MAGIC, XFS_SUPER_MAGIC,
                                        F2FS_SUPER_MAGIC, TMPFS_MAGIC,       OVERLAYFS_SUPER_MAGIC,
                                        zfsMagic};
    struct statfs filesystem{};
    orErrno(fstatfs(folder.get(), &filesystem));
    return std::ranges::find(local, filesystem.f_type) != local.end();
}

} // namespace

HostWatcher::HostWatcher(const Fd& root)
    : m_inotify{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)}, m_local{isLocal(root)}
{
}

void HostWatcher::watch(Node& folder, const Fd& opened)
{
    if (folder.watch >= 0 || m_folders.size() >= maxWatches)
        return;
    folder.watch =
        inotify_add_watch(m_inotify.get(), procPath(opened).c_str(),
                          nameEvents | IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_EXCL_UNLINK);
    if (folder.watch < 0)
        return;
    // A folder that the host moved comes back as a new node, with the watch of its old one.
    if (Node* earlier = std::exchange(m_folders[folder.watch], &folder))
        earlier->watch = -1;
}

void HostWatcher::unwatch(Node& folder)
{
    if (m_folders.erase(folder.watch) > 0)
        inotify_rm_watch(m_inotify.get(), std::exchange(folder.watch, -1));
}

bool HostWatcher::drain(const Changed& changed)
{
    return drainInotify(m_inotify.get(), [&](const inotify_event& event) {
        const auto found = m_folders.find(event.wd);
        if (found == m_folders.end())
            return;
        if ((event.mask & IN_IGNORED) != 0)
            unwatch(*found->second);
        else
            changed({*found->second, event.len > 0 ? event.name : "", kindOf(event.mask),
                     (event.mask & IN_ISDIR) != 0, event.cookie});
    });
}

} // namespace cordon
