#pragma once

#include "engine/files/Fuse.h"
#include "engine/files/HostWatcher.h"
#include "engine/files/Locks.h"

namespace cordon {

/// A change that the guest made, or tried to.
struct FileEvent {
    enum class Outcome { Done, ReadOnly, Unsafe, Protected };

    /// write, delete, rename, mkdir, link, chmod or touch.
    std::string verb;
    std::string path;
    /// Where a rename comes from, or a link leads.
    std::string other;
    bool created = false;
    /// The guest's claim.
    std::uint32_t pid = 0;
    Outcome outcome = Outcome::Done;
    /// Of a refusal.
    std::string reason;
};

/// Serves one host folder to a guest over FUSE, and refuses what the guest may not do. It reads
/// and writes no socket itself. Calls block on the host's disk.
class FileGate {
public:
    static constexpr std::size_t maxOpenFiles = 16384;

    struct Settings {
        Path root;
        bool writable = false;
        /// Without them, nothing is protected.
        std::optional<ProtectedPaths> protectedPaths;
        std::string hooksPath;
    };
    struct Handlers {
        /// One whole message for the guest's kernel.
        std::function<void(std::string_view)> send;
        std::function<void(const FileEvent&)> onEvent;
    };

    FileGate(Settings settings, Handlers handlers);

    /// Whether the request could change the host, and so needs a record.
    [[nodiscard]] static bool changesHost(std::string_view message);
    /// Answers one whole request. Throws Error{Protocol} on one that no kernel would send.
    void serve(std::string_view message);

    /// Readable when the host has changed something. Negative if that cannot be known.
    [[nodiscard]] int changesDescriptor() const { return m_watcher.descriptor(); }
    /// Tells the guest to forget what the host has changed.
    void relayHostChanges();

private:
    struct Handle {
        Fd file;
        NodeId node = 0;
        bool writable = false;
        bool recorded = false;
    };
    /// A name in a folder that the guest knows.
    struct Place {
        Node& folder;
        std::string name;
        std::string path;
    };
    using Reply = std::string;

    // FileGate.cpp: dispatch, and the guest's caches.
    Reply dispatch(FuseRequest& request);
    void forget(FuseRequest& request);
    void invalidate(Node& folder, std::string_view name, bool renamed);
    void invalidate(const Node& node);
    [[nodiscard]] static std::uint64_t cacheSeconds(const Node& node, const Stat& status);
    [[nodiscard]] Place takePlace(NodeId folder, FuseRequest& request);
    [[nodiscard]] fuse_entry_out enter(Node& folder, const std::string& name, const Stat& status);
    [[nodiscard]] Reply entryReply(const Place& place);
    [[nodiscard]] Handle& handle(std::uint64_t id);
    [[nodiscard]] fuse_open_out addHandle(Node& node, Fd file, bool writable, bool recorded);
    /// The node's own file, not whatever now has its name.
    [[nodiscard]] Fd openNode(const Node& node, int flags);

    // FileGateReads.cpp
    static Reply initialise(FuseRequest& request);
    Reply lookUp(FuseRequest& request);
    Reply getAttributes(Node& node);
    Reply readLink(const Node& node);
    Reply open(Node& node, FuseRequest& request);
    Reply read(FuseRequest& request);
    Reply readFolder(FuseRequest& request, bool withAttributes);
    Reply seek(FuseRequest& request);
    Reply synchronise(FuseRequest& request);
    Reply release(FuseRequest& request);
    Reply describeFilesystem();

    // FileGateChanges.cpp
    Reply create(FuseRequest& request);
    Reply makeSpecial(FuseRequest& request);
    Reply makeFolder(FuseRequest& request);
    Reply makeSymlink(FuseRequest& request);
    Reply makeHardLink(FuseRequest& request);
    Reply remove(FuseRequest& request, int flags);
    Reply rename(FuseRequest& request, NodeId newFolder, std::uint32_t flags);
    Reply write(FuseRequest& request);
    Reply allocate(FuseRequest& request);
    Reply setAttributes(Node& node, FuseRequest& request);
    Fd openToWrite(Node& node, std::uint32_t flags);
    void applyAttributes(const Fd& file, const fuse_setattr_in& wanted, const std::string& path);
    Handle& handleToChange(std::uint64_t id);
    /// Throws the refusal's Errno, on record, unless the change may go ahead.
    void permit(const FileEvent& change, const std::function<Locks::Refusal(Locks&)>& check);
    void permitMode(const FileEvent& change, mode_t mode);
    [[noreturn]] void refuse(FileEvent change, FileEvent::Outcome outcome, std::string reason,
                             int error);
    void record(FileEvent change);

    Tree m_tree;
    bool m_writable;
    std::optional<Locks> m_locks;
    Handlers m_handlers;
    HostWatcher m_watcher;
    Nodes m_nodes;
    std::unordered_map<std::uint64_t, Handle> m_handles;
    std::uint64_t m_lastHandle = 0;
    std::uint32_t m_pid = 0;
    /// The names that the request being served changes: their events are not the host's.
    std::set<std::string, std::less<>> m_ownNames;
};

} // namespace cordon
