#include "engine/files/KeptPaths.h"

namespace cordon {

std::string whyNotKept(const View& view, const std::string& path, mode_t mode)
{
    if (!view.keepsPaths() || view.isUnkept(path))
        return {};
    if (view.isKept(path)) {
        const bool plain = S_ISDIR(mode) || S_ISREG(mode) || (mode & S_IFMT) == 0;
        return plain ? "" : "only plain files and folders are kept in the agent's home";
    }
    // A folder on the way also holds settings, which a guest could hide by closing it.
    const bool open = S_ISDIR(mode) && (mode & S_IRWXU) == S_IRWXU;
    return open ? "" : "this must stay an open folder of the agent's home";
}

std::string whyNotKept(const View& view, const FileEvent& change)
{
    if (!view.keepsPaths() || view.isUnkept(change.path))
        return {};
    if (change.verb == "rename") {
        const auto moved = view.status(change.other);
        if (!moved || S_ISDIR(moved->st_mode))
            throw Errno{moved ? EXDEV : ENOENT};
        return whyNotKept(view, change.path, moved->st_mode);
    }
    if (change.verb == "link" || change.verb == "write")
        return whyNotKept(view, change.path, S_IFREG);
    return {};
}

} // namespace cordon
