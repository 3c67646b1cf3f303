#include "engine/journal/FolderWatcher.h"

#include "engine/files/Inotify.h"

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
    return drainInotify(descriptor(), [&](const inotify_event& event) {
        if (const auto folder = m_folders.find(event.wd);
            folder != m_folders.end() && event.len > 0)
            changed(childPath(folder->second, event.name));
    });
}

} // namespace cordon
