// The descriptors behind the guest's open files.
//
// A round trip for each open and close would be most of the cost of small files. So a guest may
// send neither, and name a file by its node alone, with the handle 0. The gate then opens the file
// on its first read or write, under the same rules. The guest's agent reports the close of a file
// that was written, which ends its step in the journal; no rule depends on that report.

#include "engine/files/FileGate.h"

#include <fcntl.h>

#include <algorithm>

namespace cordon {
namespace {

Fd reopen(const Fd& file, int flags)
{
    return Fd{orErrno(open(procPath(file).c_str(), flags | O_CLOEXEC))};
}

} // namespace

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

void FileGate::closeHandle(std::uint64_t id)
{
    Node& node = m_nodes.at(handle(id).node);
    endWriting(handle(id));
    node.closedByGate = node.closedByGate || handle(id).writable;
    m_handles.erase(id);
    node.handles.erase(id);
}

Fd FileGate::openNode(const Node& node, int flags)
{
    const auto path = Nodes::pathIfAny(node);
    // A file with no name can still be looked at and read through a descriptor that is held.
    const Fd& held = node.handles.empty() ? node.kept : handle(*node.handles.begin()).file;
    if (!path && held && (flags == O_PATH || flags == O_RDONLY))
        return reopen(held, flags);
    // Checked first, because merely opening a pipe or a device has effects.
    Fd file = path ? m_view.treeOf(*path).find(*path) : Fd{};
    if (!file || !node.is(statusOf(file)))
        throw Errno{ESTALE};
    if (flags == O_PATH)
        return file;
    if (node.type != S_IFREG && node.type != S_IFDIR)
        throw Errno{ENXIO};
    file = m_view.treeOf(*path).open(*path, flags | O_NONBLOCK | O_NOCTTY);
    if (!node.is(statusOf(file)))
        throw Errno{ESTALE};
    return file;
}

void FileGate::keep(Node& node, Fd file, bool readable)
{
    if (!node.kept)
        m_keeping.push_back(node.id);
    node.kept = std::move(file);
    node.keptReadable = readable;
    while (m_keeping.size() > maxKeptFiles) {
        Node* oldest = m_nodes.find(m_keeping.front());
        m_keeping.pop_front();
        // A file with no name could not be opened again, so it keeps its descriptor if it can.
        if (oldest != nullptr && oldest->parent == nullptr && m_nameless.size() < maxKeptFiles)
            m_nameless.insert(oldest->id);
        else if (oldest != nullptr)
            oldest->kept = {};
    }
}

Node* FileGate::keepUnnamed(Node& folder, std::string_view name)
{
    Node* node = m_withoutOpens ? Nodes::child(folder, name) : nullptr;
    // A source would have to copy each file that is removed.
    if (node == nullptr || (m_settings.source != nullptr && !node->told.hasPages))
        return node;
    try {
        if (node->type == S_IFREG && !(node->kept && node->keptReadable))
            keep(*node, openNode(*node, O_RDONLY), true);
    } catch (const Errno&) { // NOLINT(bugprone-empty-catch): then a later use of it fails.
    }
    return node;
}

int FileGate::fileToRead(const FuseRequest& request, std::uint64_t id)
{
    if (id != 0)
        return handle(id).file.get();
    Node& node = m_nodes.at(request.header().nodeid);
    if (!m_withoutOpens || node.type != S_IFREG)
        throw Errno{EBADF};
    if (node.kept && node.keptReadable)
        return node.kept.get();

    try {
        keep(node, openNode(node, O_RDONLY), true);
    } catch (const Errno& failure) {
        if (node.writer != 0)
            return handle(node.writer).file.get();
        // The host has replaced the file since the guest opened it.
        if (failure.number != ESTALE || !node.kept)
            throw;
        keep(node, reopen(node.kept, O_RDONLY), true);
    }
    return node.kept.get();
}

FileGate::Handle& FileGate::handleToWrite(const FuseRequest& request, std::uint64_t id,
                                          std::uint32_t flags)
{
    if (id != 0)
        return handle(id);
    Node& node = m_nodes.at(request.header().nodeid);
    if (node.writer != 0)
        return handle(node.writer);
    if (!m_withoutOpens || node.type != S_IFREG)
        throw Errno{EBADF};
    if (m_handles.size() >= maxOpenFiles)
        closeWriters();
    // Removing it passed the rules, and what has no name is nobody's to obey.
    const bool isScratch = node.removedByGuest && node.kept && statusOf(node.kept).st_nlink == 0;
    if (isScratch)
        return addWriter(node, {.file = reopen(node.kept, O_RDWR), .writable = true});
    return addWriter(node, openToWrite(node, O_RDWR | (flags & O_APPEND)));
}

FileGate::Handle& FileGate::addWriter(Node& node, Handle opened)
{
    opened.node = node.id;
    node.writer = ++m_lastHandle;
    node.handles.insert(node.writer);
    return m_handles[node.writer] = std::move(opened);
}

void FileGate::closeWriter(Node& node)
{
    if (node.writer != 0)
        closeHandle(std::exchange(node.writer, 0));
}

void FileGate::closeWriters(const Stat* ofFile)
{
    std::vector<Node*> nodes;
    for (const auto& [id, opened] : m_handles) {
        Node& node = m_nodes.at(opened.node);
        if (node.writer == id && (ofFile == nullptr || node.is(*ofFile)))
            nodes.push_back(&node);
    }
    for (Node* node : nodes)
        closeWriter(*node);
}

bool FileGate::isOpenToWrite(const Stat& file)
{
    // The report of its close may still be on its way. A further write passes the rules afresh.
    closeWriters(&file);
    return std::ranges::any_of(m_handles, [&](const auto& entry) {
        return entry.second.writable && m_nodes.at(entry.second.node).is(file);
    });
}

FileGate::Reply FileGate::release(FuseRequest& request)
{
    const std::uint64_t id = request.take<fuse_release_in>().fh;
    Node& node = m_nodes.at(handle(id).node);
    if (id == node.writer)
        throw Errno{EBADF};
    closeHandle(id);
    m_nodes.release(node);
    return {};
}

void FileGate::noteClosed(FuseRequest& request)
{
    for (auto count = request.take<std::uint64_t>(); count > 0; --count) {
        if (Node* node = m_nodes.find(request.take<NodeId>()))
            closeWriter(*node);
    }
}

} // namespace cordon
