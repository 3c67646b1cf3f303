// The requests that leave the host as it is.

#include "engine/files/FileGate.h"

#include "engine/wire/Protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/statfs.h>

namespace cordon {

FileGate::Reply FileGate::initialise(FuseRequest& request)
{
    const auto major = request.take<std::uint32_t>();
    const auto minor = request.take<std::uint32_t>();
    const auto readAhead = request.take<std::uint32_t>();
    const auto offered = request.take<std::uint32_t>();
    constexpr std::uint32_t spokenMinor = 31;
    if (major != FUSE_KERNEL_VERSION || minor < spokenMinor)
        throw Errno{EPROTO};
    // No write-back caching: with it a refusal would come after write() had succeeded.
    constexpr std::uint32_t wanted = FUSE_ASYNC_READ | FUSE_ATOMIC_O_TRUNC | FUSE_BIG_WRITES
                                     | FUSE_AUTO_INVAL_DATA | FUSE_DO_READDIRPLUS
                                     | FUSE_READDIRPLUS_AUTO | FUSE_PARALLEL_DIROPS;
    const fuse_init_out reply{.major = FUSE_KERNEL_VERSION,
                              .minor = spokenMinor,
                              .max_readahead = readAhead,
                              .flags = offered & wanted,
                              .max_background = 64,
                              .congestion_threshold = 48,
                              .max_write = maxFuseDataBytes,
                              .time_gran = 1};
    return Reply{bytesOf(reply)};
}

FileGate::Reply FileGate::lookUp(FuseRequest& request)
{
    return entryReply(takePlace(request.header().nodeid, request));
}

FileGate::Reply FileGate::getAttributes(Node& node)
{
    const Stat status = node.handles.empty() ? statusOf(openNode(node, O_PATH))
                                             : statusOf(handle(*node.handles.begin()).file);
    const fuse_attr_out reply{.attr_valid = cacheSeconds(node, status),
                              .attr = attributesOf(status)};
    return Reply{bytesOf(reply)};
}

FileGate::Reply FileGate::readLink(const Node& node)
{
    const std::string path = Nodes::pathOf(node);
    if (m_locks && m_settings.writable)
        m_locks->noteLink(path);
    return m_view.treeOf(path).readLink(path);
}

FileGate::Reply FileGate::open(Node& node, FuseRequest& request)
{
    const std::uint32_t flags = request.take<fuse_open_in>().flags;
    const bool isFile = request.header().opcode == FUSE_OPEN;
    const bool writes = isFile && ((flags & O_TRUNC) != 0 || (flags & O_ACCMODE) != O_RDONLY);
    if (m_handles.size() >= maxOpenFiles)
        throw Errno{ENFILE};
    Handle opened = writes ? openToWrite(node, flags) : Handle{openNode(node, O_RDONLY)};
    if (node.type == S_IFREG && !m_watched.empty()
        && (!writes || (flags & O_ACCMODE) != O_WRONLY)) {
        const FileEvent reading{.verb = "read", .path = Nodes::pathOf(node)};
        if (Glob::anyCovers(m_watched, reading.path))
            record(reading);
    }
    return Reply{bytesOf(addHandle(node, std::move(opened)))};
}

FileGate::Reply FileGate::read(FuseRequest& request)
{
    const auto wanted = request.take<fuse_read_in>();
    Reply data(std::min<std::size_t>(wanted.size, maxFuseDataBytes), '\0');
    const auto count = orErrno(pread(handle(wanted.fh).file.get(), data.data(), data.size(),
                                     static_cast<off_t>(wanted.offset)));
    data.resize(static_cast<std::size_t>(count));
    return data;
}

FileGate::Reply FileGate::readFolder(FuseRequest& request, bool withAttributes)
{
    const auto wanted = request.take<fuse_read_in>();
    Handle& opened = handle(wanted.fh);
    Node& folder = m_nodes.at(opened.node);
    const auto path = Nodes::pathIfAny(folder);
    if (!path)
        return {};
    if (wanted.offset == 0)
        opened.mixed = m_view.mixes(*path);

    Reply listing;
    const auto add = [&](const Tree::Entry& entry) {
        const std::string name{entry.name};
        const bool dots = name == "." || name == "..";
        if (!dots && m_locks && m_locks->hides(childPath(*path, name)))
            return true;
        const std::size_t size = FUSE_DIRENT_ALIGN(FUSE_NAME_OFFSET + name.size())
                                 + (withAttributes ? sizeof(fuse_entry_out) : 0);
        const std::size_t end = listing.size() + size;
        if (end > std::min<std::size_t>(wanted.size, maxFuseDataBytes))
            return false;
        if (withAttributes) {
            const auto status = dots ? std::nullopt : m_view.status(childPath(*path, name));
            listing += bytesOf(status ? enter(folder, name, *status) : fuse_entry_out{});
        }
        listing += bytesOf(std::uint64_t{entry.inode});
        listing += bytesOf(static_cast<std::uint64_t>(entry.next));
        listing += bytesOf(static_cast<std::uint32_t>(name.size()));
        listing += bytesOf(std::uint32_t{entry.type});
        listing += name;
        listing.resize(end);
        return true;
    };
    if (opened.mixed) {
        readMixedFolder(wanted, *path, add);
    } else {
        orErrno(lseek(opened.file.get(), static_cast<off_t>(wanted.offset), SEEK_SET));
        Tree::readEntries(opened.file, add);
    }
    return listing;
}

void FileGate::readMixedFolder(const fuse_read_in& wanted, const std::string& path,
                               const std::function<bool(const Tree::Entry&)>& visit)
{
    // An entry's position comes from its name, so it holds while others come and go.
    if (std::exchange(m_listingHandle, wanted.fh) != wanted.fh || wanted.offset == 0) {
        const ino_t own = m_nodes.at(handle(wanted.fh).node).inode;
        m_listing = {{1, {".", DT_DIR, own}}, {2, {"..", DT_DIR, own}}};
        m_view.list(path, [this](const Tree::Entry& entry) {
            std::uint64_t position = std::hash<std::string_view>{}(entry.name) >> 2;
            while (!m_listing
                        .try_emplace(++position,
                                     Listed{std::string{entry.name}, entry.type, entry.inode})
                        .second) {
            }
        });
    }
    for (auto next = m_listing.upper_bound(wanted.offset); next != m_listing.end(); ++next) {
        const Listed& entry = next->second;
        if (!visit({entry.name, entry.type, entry.inode, static_cast<off_t>(next->first)}))
            return;
    }
}

FileGate::Reply FileGate::seek(FuseRequest& request)
{
    const auto wanted = request.take<fuse_lseek_in>();
    const off_t offset =
        orErrno(lseek(handle(wanted.fh).file.get(), static_cast<off_t>(wanted.offset),
                      static_cast<int>(wanted.whence)));
    return Reply{bytesOf(fuse_lseek_out{static_cast<std::uint64_t>(offset)})};
}

FileGate::Reply FileGate::synchronise(FuseRequest& request)
{
    const auto wanted = request.take<fuse_fsync_in>();
    const int file = handle(wanted.fh).file.get();
    orErrno((wanted.fsync_flags & FUSE_FSYNC_FDATASYNC) != 0 ? fdatasync(file) : fsync(file));
    return {};
}

FileGate::Reply FileGate::release(FuseRequest& request)
{
    const std::uint64_t id = request.take<fuse_release_in>().fh;
    Node& node = m_nodes.at(handle(id).node);
    endWriting(handle(id));
    m_handles.erase(id);
    node.handles.erase(id);
    m_nodes.release(node);
    return {};
}

FileGate::Reply FileGate::describeFilesystem()
{
    struct statfs host{};
    orErrno(fstatfs(m_view.host().openFolder("").get(), &host));
    const fuse_statfs_out reply{{.blocks = host.f_blocks,
                                 .bfree = host.f_bfree,
                                 .bavail = host.f_bavail,
                                 .files = host.f_files,
                                 .ffree = host.f_ffree,
                                 .bsize = static_cast<std::uint32_t>(host.f_bsize),
                                 .namelen = static_cast<std::uint32_t>(host.f_namelen),
                                 .frsize = static_cast<std::uint32_t>(host.f_frsize)}};
    return Reply{bytesOf(reply)};
}

} // namespace cordon
