#include "engine/guest/MountPoint.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/guest/Root.h"
#include "engine/wire/Protocol.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include <functional>
#include <ranges>

namespace cordon::guest {
namespace {

std::string procPath(const Fd& file)
{
    return "/proc/self/fd/" + std::to_string(file.get());
}

/// Runs a system call on a folder. If that is sealed, it runs on a writable twin of its mount,
/// which is attached nowhere, so that no other process can reach it.
int change(const Fd& folder, const std::function<int(int folder)>& call)
{
    if (const int result = call(folder.get()); result == 0 || errno != EROFS)
        return result;
    const Fd twin{open_tree(folder.get(), "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH)};
    mount_attr writable{.attr_clr = MOUNT_ATTR_RDONLY};
    if (!twin || mount_setattr(twin.get(), "", AT_EMPTY_PATH, &writable, sizeof writable) < 0)
        return -1;
    return call(twin.get());
}

/// The place may lie below a folder such as /root, which the agent could not enter.
void letAgentPass(const Fd& folder)
{
    struct stat status{};
    checked(fstat(folder.get(), &status), "look at a folder");
    if (status.st_uid == guestUserId || (status.st_mode & S_IXOTH) != 0)
        return;
    const mode_t mode = (status.st_mode & ALLPERMS) | S_IXOTH;
    checked(change(folder, [&](int at) { return fchmodat(at, ".", mode, 0); }),
            "open a folder to the agent");
}

Fd detachedShare(int fuse)
{
    const char* action = "make the mount";
    const Fd context{checked(fsopen("fuse", FSOPEN_CLOEXEC), action)};
    for (const std::string& option : split("source=cordon," + shareOptions(fuse), ',')) {
        const auto parts = split(option, '=');
        const bool isFlag = parts.size() == 1;
        checked(fsconfig(context.get(), isFlag ? FSCONFIG_SET_FLAG : FSCONFIG_SET_STRING,
                         parts[0].c_str(), isFlag ? nullptr : parts[1].c_str(), 0),
                action);
    }
    checked(fsconfig(context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0), action);
    return Fd{checked(fsmount(context.get(), FSMOUNT_CLOEXEC, MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV),
                      action)};
}

} // namespace

Fd MountPoint::mount(int fuse)
{
    Fd folder = openFile("/", O_PATH);
    for (const Path& name : m_path.relative_path())
        folder = enter(std::move(folder), name);
    m_mount = detachedShare(fuse);
    checked(move_mount(m_mount.get(), "", folder.get(), "",
                       MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH),
            "attach the mount");
    return Fd{checked(fcntl(m_mount.get(), F_DUPFD_CLOEXEC, 3), "copy a descriptor")};
}

Fd MountPoint::enter(Fd folder, const std::string& name)
{
    letAgentPass(folder);
    const bool made = change(folder, [&](int at) { return mkdirat(at, name.c_str(), 0755); }) == 0;
    if (!made && errno != EEXIST)
        throwSystemError("make the folder " + name);
    Fd inner{openat(folder.get(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)};
    if (!inner)
        throw Error{ErrorCode::Conflict, name + " is a link or a file there"};
    if (made)
        m_made.emplace_back(std::move(folder), name);
    return inner;
}

void MountPoint::abort() const
{
    umount2(procPath(m_mount).c_str(), MNT_FORCE);
}

void MountPoint::unmount()
{
    if (m_mount)
        umount2(procPath(m_mount).c_str(), MNT_DETACH);
    for (const auto& made : m_made | std::views::reverse)
        change(made.first, [&](int at) { return unlinkat(at, made.second.c_str(), AT_REMOVEDIR); });
}

} // namespace cordon::guest
