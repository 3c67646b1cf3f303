// The requests that change the host. Each passes permit() first.

#include "engine/files/FileGate.h"

#include "engine/wire/Protocol.h"

#include <fcntl.h>
#include <sys/uio.h>

#include <array>
#include <cstdio>

namespace cordon {
namespace {

using Outcome = FileEvent::Outcome;

constexpr mode_t permissionBits = 07777;

auto creating(const std::string& path, bool isLink = false)
{
    return [&path, isLink](Locks& locks) { return locks.checkCreate(path, isLink); };
}

auto changing(const std::string& path)
{
    return [&path](Locks& locks) { return locks.checkChange(path); };
}

timespec timeFor(std::uint32_t valid, std::uint32_t set, std::uint32_t now, std::uint64_t seconds,
                 std::uint32_t nanoseconds)
{
    if ((valid & set) == 0)
        return {0, UTIME_OMIT};
    return {static_cast<time_t>(seconds), (valid & now) != 0 ? UTIME_NOW : nanoseconds};
}

} // namespace

void FileGate::permit(const FileEvent& change, const std::function<Locks::Refusal(Locks&)>& check)
{
    if (!m_writable)
        refuse(change, Outcome::ReadOnly, "the folder is shared read-only", EROFS);
    if (const auto refusal = m_locks ? check(*m_locks) : std::nullopt) {
        FileEvent refused = change;
        if (!refusal->path.empty())
            refused.path = refusal->path;
        refuse(refused, Outcome::Protected,
               "the path is " + nameOf(refusal->protection) + " (" + refusal->rule + ")", EACCES);
    }
    m_ownNames.insert({"", std::string{lastName(change.path)}});
}

void FileGate::permitMode(const FileEvent& change, mode_t mode)
{
    if (S_ISCHR(mode) || S_ISBLK(mode))
        refuse(change, Outcome::Unsafe, "a guest may not make a device node", EPERM);
    if (!S_ISDIR(mode) && (mode & (S_ISUID | S_ISGID)) != 0)
        refuse(change, Outcome::Unsafe, "a guest may not make a set-id file", EPERM);
}

void FileGate::refuse(FileEvent change, Outcome outcome, std::string reason, int error)
{
    change.outcome = outcome;
    change.reason = std::move(reason);
    record(std::move(change));
    throw Errno{error};
}

void FileGate::record(FileEvent change)
{
    change.pid = m_pid;
    m_handlers.onEvent(change);
}

FileGate::Reply FileGate::create(FuseRequest& request)
{
    const auto wanted = request.take<fuse_create_in>();
    const Place place = takePlace(request.header().nodeid, request);
    const FileEvent change{.verb = "write", .path = place.path, .created = true};
    permit(change, creating(place.path));
    permitMode(change, wanted.mode & permissionBits);
    // The guest believed the name absent. If it no longer is, ESTALE makes the guest look again.
    if (m_tree.status(place.path))
        throw Errno{(wanted.flags & O_EXCL) != 0 ? EEXIST : ESTALE};

    Fd file = m_tree.open(place.path, O_RDWR | O_CREAT | O_EXCL, wanted.mode & permissionBits);
    record(change);
    const fuse_entry_out entry = enter(place.folder, place.name, statusOf(file));
    const fuse_open_out opened = addHandle(m_nodes.at(entry.nodeid), std::move(file), true, true);
    return Reply{bytesOf(entry)} + Reply{bytesOf(opened)};
}

FileGate::Reply FileGate::makeSpecial(FuseRequest& request)
{
    const mode_t mode = request.take<fuse_mknod_in>().mode;
    const Place place = takePlace(request.header().nodeid, request);
    const FileEvent change{.verb = "write", .path = place.path, .created = true};
    permit(change, creating(place.path));
    permitMode(change, mode);
    orErrno(mknodat(m_tree.openFolder(parentPath(place.path)).get(), place.name.c_str(), mode, 0));
    record(change);
    return entryReply(place);
}

FileGate::Reply FileGate::makeFolder(FuseRequest& request)
{
    const mode_t mode = request.take<fuse_mkdir_in>().mode & permissionBits;
    const Place place = takePlace(request.header().nodeid, request);
    const FileEvent change{.verb = "mkdir", .path = place.path, .created = true};
    permit(change, creating(place.path));
    orErrno(mkdirat(m_tree.openFolder(parentPath(place.path)).get(), place.name.c_str(), mode));
    record(change);
    return entryReply(place);
}

FileGate::Reply FileGate::makeSymlink(FuseRequest& request)
{
    const Place place = takePlace(request.header().nodeid, request);
    const FileEvent change{
        .verb = "link", .path = place.path, .other = request.takeText(), .created = true};
    permit(change, creating(place.path, true));
    orErrno(symlinkat(change.other.c_str(), m_tree.openFolder(parentPath(place.path)).get(),
                      place.name.c_str()));
    record(change);
    return entryReply(place);
}

FileGate::Reply FileGate::makeHardLink(FuseRequest& request)
{
    const Node& source = m_nodes.at(request.take<fuse_link_in>().oldnodeid);
    const Place place = takePlace(request.header().nodeid, request);
    const FileEvent change{
        .verb = "link", .path = place.path, .other = Nodes::pathOf(source), .created = true};
    permit(change, changing(change.other));
    permit(change, creating(place.path, source.type == S_IFLNK));
    if (!source.is(statusOf(m_tree.open(change.other, O_PATH))))
        throw Errno{ESTALE};
    orErrno(linkat(m_tree.openFolder(parentPath(change.other)).get(), source.name.c_str(),
                   m_tree.openFolder(parentPath(place.path)).get(), place.name.c_str(), 0));
    record(change);
    invalidate(source);
    return entryReply(place);
}

FileGate::Reply FileGate::remove(FuseRequest& request, int flags)
{
    const Place place = takePlace(request.header().nodeid, request);
    const FileEvent change{.verb = "delete", .path = place.path};
    permit(change, [&](Locks& locks) { return locks.checkRemove(place.path); });
    orErrno(unlinkat(m_tree.openFolder(parentPath(place.path)).get(), place.name.c_str(), flags));
    m_nodes.remove(place.folder, place.name);
    record(change);
    return {};
}

FileGate::Reply FileGate::rename(FuseRequest& request, NodeId newFolder, std::uint32_t flags)
{
    const Place from = takePlace(request.header().nodeid, request);
    const Place to = takePlace(newFolder, request);
    if (flags != 0 && flags != RENAME_NOREPLACE && flags != RENAME_EXCHANGE)
        throw Errno{EINVAL};
    const bool exchange = flags == RENAME_EXCHANGE;
    const FileEvent change{.verb = "rename", .path = to.path, .other = from.path};
    permit(change, [&](Locks& locks) {
        const auto refusal = locks.checkMove(from.path, to.path);
        return refusal || !exchange ? refusal : locks.checkMove(to.path, from.path);
    });
    m_ownNames.insert(from.name);
    orErrno(renameat2(m_tree.openFolder(parentPath(from.path)).get(), from.name.c_str(),
                      m_tree.openFolder(parentPath(to.path)).get(), to.name.c_str(), flags));
    m_nodes.move(from.folder, from.name, to.folder, to.name, exchange);
    record(change);
    return {};
}

Fd FileGate::openToWrite(Node& node, std::uint32_t flags)
{
    const FileEvent change{.verb = "write", .path = Nodes::pathOf(node)};
    permit(change, changing(change.path));
    Fd file = openNode(node, (flags & O_ACCMODE) == O_WRONLY ? O_WRONLY : O_RDWR);
    if ((flags & O_TRUNC) != 0) {
        orErrno(ftruncate(file.get(), 0));
        record(change);
    }
    return file;
}

FileGate::Handle& FileGate::handleToChange(std::uint64_t id)
{
    Handle& opened = handle(id);
    if (!opened.writable)
        throw Errno{EBADF};
    const Node& node = m_nodes.at(opened.node);
    m_ownNames.insert(node.name);
    // One record for each time that a file is opened and changed, made before its first change.
    if (!std::exchange(opened.recorded, true))
        record({.verb = "write", .path = Nodes::pathIfAny(node).value_or(node.name)});
    return opened;
}

FileGate::Reply FileGate::write(FuseRequest& request)
{
    const auto wanted = request.take<fuse_write_in>();
    const std::string_view data = request.takeBytes(wanted.size);
    const iovec bytes{const_cast<char*>(data.data()), data.size()};
    // The guest's idea of where the file ends may be out of date.
    const bool appends =
        (wanted.flags & O_APPEND) != 0 && (wanted.write_flags & FUSE_WRITE_CACHE) == 0;
    const auto count =
        orErrno(pwritev2(handleToChange(wanted.fh).file.get(), &bytes, 1,
                         static_cast<off_t>(wanted.offset), appends ? RWF_APPEND : 0));
    return Reply{bytesOf(fuse_write_out{static_cast<std::uint32_t>(count), 0})};
}

FileGate::Reply FileGate::allocate(FuseRequest& request)
{
    const auto wanted = request.take<fuse_fallocate_in>();
    orErrno(fallocate(handleToChange(wanted.fh).file.get(), static_cast<int>(wanted.mode),
                      static_cast<off_t>(wanted.offset), static_cast<off_t>(wanted.length)));
    return {};
}

FileGate::Reply FileGate::setAttributes(Node& node, FuseRequest& request)
{
    const auto wanted = request.take<fuse_setattr_in>();
    const auto sets = [&](std::uint32_t part) { return (wanted.valid & part) != 0; };
    if ((sets(FATTR_UID) && wanted.uid != guestUserId)
        || (sets(FATTR_GID) && wanted.gid != guestUserId))
        throw Errno{EPERM};

    if (sets(FATTR_SIZE)) {
        const auto size = static_cast<off_t>(wanted.size);
        if (sets(FATTR_FH)) {
            orErrno(ftruncate(handleToChange(wanted.fh).file.get(), size));
        } else {
            orErrno(ftruncate(openToWrite(node, O_WRONLY).get(), size));
            record({.verb = "write", .path = Nodes::pathOf(node)});
        }
    }
    if (sets(FATTR_MODE) || (sets(FATTR_ATIME | FATTR_MTIME) && !sets(FATTR_SIZE))) {
        const Fd file = openNode(node, O_PATH);
        const auto path = Nodes::pathIfAny(node);
        // With no path to check, only a file that has no name anywhere may change.
        if (!path && statusOf(file).st_nlink > 0)
            throw Errno{ESTALE};
        applyAttributes(file, wanted, path.value_or(node.name));
    }
    return getAttributes(node);
}

void FileGate::applyAttributes(const Fd& file, const fuse_setattr_in& wanted,
                               const std::string& path)
{
    const bool setsMode = (wanted.valid & FATTR_MODE) != 0;
    const FileEvent change{.verb = setsMode ? "chmod" : "touch", .path = path};
    permit(change, changing(path));
    if (setsMode) {
        const mode_t type = statusOf(file).st_mode & S_IFMT;
        if (type == S_IFLNK)
            throw Errno{EOPNOTSUPP};
        permitMode(change, type | (wanted.mode & permissionBits));
        orErrno(chmod(procPath(file).c_str(), wanted.mode & permissionBits));
    }
    const std::array times{
        timeFor(wanted.valid, FATTR_ATIME, FATTR_ATIME_NOW, wanted.atime, wanted.atimensec),
        timeFor(wanted.valid, FATTR_MTIME, FATTR_MTIME_NOW, wanted.mtime, wanted.mtimensec)};
    orErrno(utimensat(file.get(), "", times.data(), AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW));
    record(change);
}

} // namespace cordon
