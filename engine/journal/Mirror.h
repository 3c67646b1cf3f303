#pragma once

#include "engine/journal/FolderWatcher.h"
#include "engine/journal/MirrorLog.h"

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace cordon {

/// A host folder's double, which takes a reviewed run's writes. The host's is only read.
///
/// An entry appears when it is first looked up, a file as a sparse stand-in that follows the host's
/// size, mode and time. It gets its content when it is first read, and stays so for this run.
/// Before anything changes a path, the path is taken: filled in, and logged with the state that it
/// had. So a stand-in never moves, and what is taken needs the host no more. All the rest is a
/// cache, which is dropped when the mirror is next opened.
///
/// Calls come from one thread, and throw Errno. The process may be killed at any point.
class Mirror final : public TreeSource, public Journal {
public:
    /// Makes the folder of a mirror, or replaces its log. Throws Error.
    static void prepare(const Path& folder, const MirrorLog& log);
    /// Continues what `folder` holds. A gate that has it as its source must have it as its journal
    /// too. Throws Error.
    Mirror(const Path& root, const Path& folder);

    /// Serves a gate that has this inotify descriptor. Filling in is no change, so what it queues
    /// there is dropped. Returns a descriptor on which followHost() falls due, or a negative one.
    int serveGate(int watcher);
    /// Brings the stand-ins up to date, or the guest would read a file to a size that it has
    /// cached.
    void followHost();

    [[nodiscard]] const Path& folder() const override { return m_tree.root(); }
    void provide(std::string_view path, Need need) override;

    std::uint64_t begin(const HostChange& change) override;
    void end(std::uint64_t /*step*/, bool /*happened*/) override {}

    /// Takes a path with neither its content nor a record, in a mirror that is thrown away.
    void takeHollow(const std::string& path);

private:
    struct Seen {
        FileState host;
        /// Of a file: it has its content.
        bool filled = false;
        /// The guest may have cached an earlier size.
        bool restamped = false;
    };

    void sweep(const std::string& folder);
    [[nodiscard]] bool holdsTaken(const std::string& folder) const;

    void reach(const std::string& path);
    void refresh(const std::string& path);
    void place(const std::string& path, const FileState& host);
    void stamp(const std::string& path, const FileState& host, const Fd& content = {});
    void fillFile(const std::string& path);
    void fillFolder(const std::string& path);
    void hideFilling();

    void take(const std::string& path);
    void takeMoved(const std::string& from, const std::string& to);

    Tree m_host;
    Tree m_tree;
    Fd m_log;
    Fd m_content;
    std::uint64_t m_logBytes = 0;
    std::uint64_t m_lastStep = 0;
    std::set<std::string> m_taken;
    std::unordered_map<std::string, Seen> m_seen;
    std::unordered_set<std::string> m_listed;

    std::optional<FolderWatcher> m_hostWatcher;
    int m_watcher = -1;
    bool m_hasFilled = false;
};

} // namespace cordon
