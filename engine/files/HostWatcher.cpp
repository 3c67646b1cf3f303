#include "engine/files/HostWatcher.h"

#include <sys/inotify.h>

#include <array>

namespace cordon {
namespace {

constexpr std::uint32_t nameEvents = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;

HostWatcher::Kind kindOf(std::uint32_t mask)
{
    if ((mask & (IN_CREATE | IN_MOVED_TO)) != 0)
        return HostWatcher::Kind::Created;
    return (mask & nameEvents) != 0 ? HostWatcher::Kind::Deleted : HostWatcher::Kind::Changed;
}

} // namespace

HostWatcher::HostWatcher() : m_inotify{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)} {}

void HostWatcher::watch(Node& folder, const Fd& opened)
{
    if (folder.watch >= 0 || m_folders.size() >= maxWatches)
        return;
    folder.watch = inotify_add_watch(m_inotify.get(), procPath(opened).c_str(),
                                     nameEvents | IN_MODIFY | IN_ATTRIB | IN_EXCL_UNLINK);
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

void HostWatcher::drain(const Changed& changed)
{
    alignas(inotify_event) std::array<char, 16384> buffer; // Not cleared: read at each change.
    for (ssize_t size = 0; (size = read(m_inotify.get(), buffer.data(), buffer.size())) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
            at += static_cast<ssize_t>(sizeof *event + event->len);
            const auto found = m_folders.find(event->wd);
            if (found == m_folders.end())
                continue;
            if ((event->mask & IN_IGNORED) != 0)
                unwatch(*found->second);
            else
                changed({*found->second, event->len > 0 ? event->name : "", kindOf(event->mask),
                         (event->mask & IN_ISDIR) != 0});
        }
    }
}

} // namespace cordon
