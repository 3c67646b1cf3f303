#include "engine/files/FileGate.h"

#include "engine/base/Error.h"
#include "engine/wire/Protocol.h"

#include <fcntl.h>

#include <algorithm>

namespace cordon {
namespace {

/// How long a change can go unseen where the host's kernel reports none: on a network
/// filesystem, through a memory map, or through a hard link in another folder.
constexpr std::uint64_t watchedCacheSeconds = 10;

} // namespace

FileGate::FileGate(Settings settings, Handlers handlers)
try
    : m_settings{std::move(settings)},
      m_view{m_settings.root, m_settings.scratch, m_settings.privatePaths},
      m_caution{m_settings.strict}, m_handlers{std::move(handlers)},
      m_nodes{statusOf(m_view.host().openFolder("")),
              [this](Node& node) { m_watcher.unwatch(node); }} {
    const auto isOpenToWrite = [this](const Stat& file) {
        return std::ranges::any_of(m_handles, [&](const auto& entry) {
            return entry.second.writable && m_nodes.at(entry.second.node).is(file);
        });
    };
    if (m_settings.protectedPaths)
        m_locks.emplace(m_view, std::move(*m_settings.protectedPaths), m_settings.hooksPath,
                        isOpenToWrite);
    for (const std::string& pattern : m_settings.watched)
        m_watched.push_back(Glob::asUserWrote(pattern));
    m_watcher.watch(m_nodes.at(Nodes::rootId), m_view.host().openFolder(""));
} catch (const Errno& failure) {
    errno = failure.number;
    throwSystemError("share a folder");
}

bool FileGate::needsRecord(std::string_view message) const
try {
    const fuse_in_header header = FuseRequest{message}.header();
    const bool opens = header.opcode == FUSE_OPEN || header.opcode == FUSE_OPENDIR;
    return changesHost(message)
           || (opens && !m_watched.empty()
               && Glob::anyCovers(m_watched, Nodes::pathOf(m_nodes.at(header.nodeid))));
} catch (const Errno&) {
    return false; // Serving it will fail in the same way.
}

bool FileGate::changesHost(std::string_view message)
{
    FuseRequest request{message};
    switch (request.header().opcode) {
    case FUSE_OPEN: {
        const std::uint32_t flags = request.take<fuse_open_in>().flags;
        return (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0;
    }
    case FUSE_CREATE:
    case FUSE_MKNOD:
    case FUSE_MKDIR:
    case FUSE_SYMLINK:
    case FUSE_LINK:
    case FUSE_UNLINK:
    case FUSE_RMDIR:
    case FUSE_RENAME:
    case FUSE_RENAME2:
    case FUSE_WRITE:
    case FUSE_FALLOCATE:
    case FUSE_SETATTR:
        return true;
    default:
        return false;
    }
}

std::optional<Question> FileGate::serve(std::string_view message)
{
    FuseRequest request{message};
    const fuse_in_header header = request.header();
    if (header.opcode == FUSE_FORGET || header.opcode == FUSE_BATCH_FORGET) {
        forget(request);
        return std::nullopt;
    }
    if (header.opcode == FUSE_INTERRUPT)
        return std::nullopt;

    // The kernel queues a change's events before the call returns. So what is queued before the
    // guest's change is the host's, and the guest's own is there right after it.
    const bool changes = changesHost(message);
    m_pid = header.pid;
    m_approval.clear();
    std::optional<Question> held;
    if (changes)
        relayHostChanges();
    try {
        m_handlers.send(fuseMessage(header.unique, 0, dispatch(request)));
    } catch (const Question& question) {
        held = question;
    } catch (const Errno& failure) {
        m_handlers.send(fuseMessage(header.unique, -failure.number));
    } catch (const Error& error) {
        if (error.code() == ErrorCode::Protocol)
            throw;
        m_handlers.send(fuseMessage(header.unique, -EIO));
    }
    if (changes)
        relayHostChanges();
    m_ownNames.clear();
    return held;
}

FileGate::Reply FileGate::dispatch(FuseRequest& request)
{
    const auto node = [&]() -> Node& { return m_nodes.at(request.header().nodeid); };
    // clang-format off
    switch (request.header().opcode) {
    case FUSE_INIT:        return initialise(request);
    case FUSE_LOOKUP:      return lookUp(request);
    case FUSE_GETATTR:     return getAttributes(node());
    case FUSE_READLINK:    return readLink(node());
    case FUSE_OPEN:
    case FUSE_OPENDIR:     return open(node(), request);
    case FUSE_READ:        return read(request);
    case FUSE_READDIR:     return readFolder(request, false);
    case FUSE_READDIRPLUS: return readFolder(request, true);
    case FUSE_LSEEK:       return seek(request);
    case FUSE_FSYNC:
    case FUSE_FSYNCDIR:    return synchronise(request);
    case FUSE_RELEASE:
    case FUSE_RELEASEDIR:  return release(request);
    case FUSE_STATFS:      return describeFilesystem();
    case FUSE_CREATE:      return create(request);
    case FUSE_MKNOD:       return makeSpecial(request);
    case FUSE_MKDIR:       return makeFolder(request);
    case FUSE_SYMLINK:     return makeSymlink(request);
    case FUSE_LINK:        return makeHardLink(request);
    case FUSE_UNLINK:      return remove(request, 0);
    case FUSE_RMDIR:       return remove(request, AT_REMOVEDIR);
    case FUSE_RENAME:      return rename(request, request.take<fuse_rename_in>().newdir, 0);
    case FUSE_WRITE:       return write(request);
    case FUSE_FALLOCATE:   return allocate(request);
    case FUSE_SETATTR:     return setAttributes(node(), request);
    // clang-format on
    case FUSE_RENAME2: {
        const auto details = request.take<fuse_rename2_in>();
        return rename(request, details.newdir, details.flags);
    }
    default:
        // The kernel then stops asking, and does without or does it by itself.
        throw Errno{ENOSYS};
    }
}

void FileGate::forget(FuseRequest& request)
{
    if (request.header().opcode == FUSE_FORGET) {
        m_nodes.forget(request.header().nodeid, request.take<fuse_forget_in>().nlookup);
        return;
    }
    for (auto count = request.take<fuse_batch_forget_in>().count; count > 0; --count) {
        const auto one = request.take<fuse_forget_one>();
        m_nodes.forget(one.nodeid, one.nlookup);
    }
}

void FileGate::relayHostChanges()
{
    m_watcher.drain([this](const HostWatcher::Change& change) {
        if (!m_ownNames.contains(change.name))
            relay(change);
    });
}

void FileGate::relay(const HostWatcher::Change& change)
{
    const auto folder = Nodes::pathIfAny(change.folder);
    const std::string path = childPath(folder.value_or(""), change.name);
    if (!folder || change.name.empty()) {
        invalidate(change.folder);
        return;
    }
    // The guest does not see the host's version of these, and must not learn of a hidden one.
    if (!m_view.onHost(path) || (m_locks && m_locks->hides(path)))
        return;
    const Node* known = Nodes::child(change.folder, change.name);
    std::string hint =
        static_cast<char>(static_cast<int>(change.kind) | (change.isFolder ? 0x80 : 0)) + path;
    if (change.kind != HostWatcher::Kind::Changed) {
        // The replay makes up this node's attributes, so it must be of no further use.
        if (known != nullptr && known->handles.empty() && known->otherNames.empty()
            && known->type == (change.isFolder ? S_IFDIR : S_IFREG))
            hint += '\0' + std::string{bytesOf(known->id)};
        invalidate(change.folder, change.name);
    } else if (known != nullptr) {
        invalidate(*known);
    }
    m_handlers.send(fuseMessage(0, fuseChangeHint, hint));
}

void FileGate::invalidate(Node& folder, std::string_view name)
{
    if (const Node* known = Nodes::child(folder, name))
        invalidate(*known);
    invalidate(folder);
    // The guest may have cached that the name does not exist, so it is told even of a new one.
    const fuse_notify_inval_entry_out entry{folder.id, static_cast<std::uint32_t>(name.size()), 0};
    const std::string body = std::string{bytesOf(entry)} + std::string{name} + '\0';
    m_handlers.send(fuseMessage(0, FUSE_NOTIFY_INVAL_ENTRY, body));
    // A new file can get the old one's inode number, so a lookup could not tell them apart.
    m_nodes.remove(folder, name);
}

void FileGate::invalidate(const Node& node)
{
    const fuse_notify_inval_inode_out whole{node.id, 0, 0};
    m_handlers.send(fuseMessage(0, FUSE_NOTIFY_INVAL_INODE, bytesOf(whole)));
}

std::uint64_t FileGate::cacheSeconds(const Node& node, const Stat& status)
{
    // Another name of the file may be another node, or be changed where nothing watches.
    if (!S_ISDIR(status.st_mode) && status.st_nlink != 1)
        return 0;
    const Node* watched = S_ISDIR(status.st_mode) ? &node : node.parent;
    return watched != nullptr && watched->watch >= 0 ? watchedCacheSeconds : 0;
}

FileGate::Place FileGate::takePlace(NodeId folder, FuseRequest& request)
{
    std::string name = request.takeName();
    Node& node = m_nodes.at(folder);
    if (node.type != S_IFDIR)
        throw Errno{ENOTDIR};
    std::string path = childPath(Nodes::pathOf(node), name);
    return {node, std::move(name), std::move(path)};
}

fuse_entry_out FileGate::enter(Node& folder, const std::string& name, const Stat& status)
{
    const bool isFolder = S_ISDIR(status.st_mode);
    const std::string path = isFolder ? childPath(Nodes::pathOf(folder), name) : "";
    const Fd opened = isFolder ? m_view.treeOf(path).openFolder(path) : Fd{};
    Node& node = m_nodes.lookUp(folder, name, status);
    if (isFolder)
        m_watcher.watch(node, opened);
    // Each use of a hard link is looked up, so that a change is recorded under the name used.
    return {.nodeid = node.id,
            .entry_valid = folder.watch >= 0 && node.otherNames.empty() ? watchedCacheSeconds : 0,
            .attr_valid = cacheSeconds(node, status),
            .attr = attributesOf(status)};
}

FileGate::Reply FileGate::entryReply(const Place& place)
{
    const bool hidden = m_locks && m_locks->hides(place.path);
    const auto status = hidden ? std::nullopt : m_view.status(place.path);
    // An entry with no node says that the name is absent, and lets the guest remember that.
    const fuse_entry_out absent{.entry_valid = place.folder.watch >= 0 ? watchedCacheSeconds : 0};
    return Reply{bytesOf(status ? enter(place.folder, place.name, *status) : absent)};
}

FileGate::Handle& FileGate::handle(std::uint64_t id)
{
    const auto found = m_handles.find(id);
    if (found == m_handles.end())
        throw Errno{EBADF};
    return found->second;
}

fuse_open_out FileGate::addHandle(Node& node, Handle opened)
{
    const bool cached = node.type == S_IFREG && cacheSeconds(node, statusOf(opened.file)) > 0;
    opened.node = node.id;
    m_handles[++m_lastHandle] = std::move(opened);
    node.handles.insert(m_lastHandle);
    return {.fh = m_lastHandle, .open_flags = cached ? FOPEN_KEEP_CACHE : 0U};
}

Fd FileGate::openNode(const Node& node, int flags)
{
    const auto path = Nodes::pathIfAny(node);
    if (!path && !node.handles.empty() && flags == O_PATH)
        return Fd{orErrno(dup(handle(*node.handles.begin()).file.get()))};
    // Checked first, because merely opening a pipe or a device has effects.
    const auto status = path ? m_view.status(*path) : std::nullopt;
    if (!status || !node.is(*status))
        throw Errno{ESTALE};
    if (flags != O_PATH && node.type != S_IFREG && node.type != S_IFDIR)
        throw Errno{ENXIO};
    Fd file =
        m_view.treeOf(*path).open(*path, flags == O_PATH ? flags : flags | O_NONBLOCK | O_NOCTTY);
    if (!node.is(statusOf(file)))
        throw Errno{ESTALE};
    return file;
}

} // namespace cordon
