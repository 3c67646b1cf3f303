#include "engine/journal/FolderWatcher.h"

#include <sys/inotify.h>

#include <array>

namespace cordon {

FolderWatcher::FolderWatcher(const Tree& tree)
    : m_tree{tree}, m_inotify{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)}
{
}

void FolderWatcher::watch(const std::string& folder)
{
    if (m_tried.size() >= maxWatches || !m_tried.insert(folder).second)
        return;
    const int watch = inotify_add_watch(descriptor(), procPath(m_tree.openFolder(folder)).c_str(),
                                        IN_MODIFY | IN_ATTRIB | IN_DELETE | IN_MOVE);
    if (watch >= 0)
        m_folders[watch] = folder;
}

bool FolderWatcher::drain(const std::function<void(const std::string&)>& changed)
{
    bool complete = true;
    alignas(inotify_event) std::array<char, 16384> buffer{};
    for (ssize_t size = 0; (size = read(descriptor(), buffer.data(), buffer.size())) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const auto* event = reinterpret_cast<const inotify_event*>(buffer.data() + at);
            at += static_cast<ssize_t>(sizeof *event + event->len);
            complete = complete && (event->mask & IN_Q_OVERFLOW) == 0;
            if (const auto folder = m_folders.find(event->wd);
                folder != m_folders.end() && event->len > 0)
                changed(childPath(folder->second, event->name));
        }
    }
    return complete;
}

} // namespace cordon
