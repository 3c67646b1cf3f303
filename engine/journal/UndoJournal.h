#pragma once

#include "engine/files/Journal.h"
#include "engine/journal/JournalFormat.h"

#include <map>
#include <unordered_set>

namespace cordon {

/// Keeps what each change to a host folder destroys, and notes what it leaves. Nothing is held
/// back in memory, so the process may be killed at any point. It never refuses a change.
class UndoJournal final : public Journal {
public:
    /// Called a few times at most; the last call says that there may be more.
    using OnLoss = std::function<void(const std::string& path, const std::string& why)>;

    /// Continues what `folder` holds, and ends the steps that a killed process left open.
    /// `maxBytes` limits the content that is kept. Throws Error.
    UndoJournal(const Path& root, const Path& folder, std::uint64_t maxBytes, OnLoss onLoss);

    std::uint64_t begin(const HostChange& change) override;
    void end(std::uint64_t step, bool happened) override;

private:
    struct OpenStep {
        HostChange::Kind kind;
        std::string path;
        /// Follows the file through renames.
        Fd file;
    };

    void resume();
    void settle(const JournalRecord& begun);
    void findCreatedFile();
    void keep(const std::string& path, FileState& state);
    void append(const JournalRecord& record, const std::string& path);
    void markIncomplete();
    void lose(const std::string& path, const std::string& why);

    Tree m_tree;
    Fd m_log;
    Fd m_content;
    std::uint64_t m_maxBytes;
    OnLoss m_onLoss;
    std::uint64_t m_logBytes = 0;
    std::uint64_t m_contentBytes = 0;
    std::uint64_t m_lastStep = 0;
    std::map<std::uint64_t, OpenStep> m_open;
    /// Inodes of files that the guest wrote, up to a limit.
    std::unordered_set<std::uint64_t> m_written;
    std::unordered_set<std::string> m_lost;
};

} // namespace cordon
