#pragma once

#include "engine/undo/Changes.h"
#include "engine/undo/GitState.h"

namespace cordon {

/// Where one shared folder's mirror differs from the host through the sandbox's doing. The mirror
/// is untrusted, as a journal is. Blocks, and needs the record's lock.
class PendingShare {
public:
    struct Item {
        /// What the sandbox saw on the host, or what an apply or its undo has left there since.
        FileState expected;
        FileState actual;
        FileState wanted;
        /// Someone else has changed it on the host.
        bool edited = false;
        /// The other end of a rename, or nothing.
        std::string otherPath;
        /// The error number, if either side cannot be read.
        int failure = 0;
    };
    using Items = std::map<std::string, Item>;

    [[nodiscard]] static bool exists(const UndoRecord& record, std::size_t share);
    /// Throws Error.
    PendingShare(const UndoRecord& record, std::size_t share, const std::vector<Undo>& undos);

    [[nodiscard]] const Tree& host() const { return m_host; }
    [[nodiscard]] const Tree& mirror() const { return m_mirror; }
    [[nodiscard]] const Items& items() const { return m_items; }
    /// Whether it is a linked worktree's common git folder, whatever its name.
    [[nodiscard]] bool isGitFolder() const { return m_isGitFolder; }
    [[nodiscard]] std::optional<std::string> gitFolderOf(const std::string& path) const;

private:
    [[nodiscard]] bool isPending(const std::string& path, Item& item) const;
    [[nodiscard]] bool hostHasIt(const std::string& path, const Item& item) const;
    [[nodiscard]] bool listsAsExpected(const Tree& tree, const std::string& path,
                                       const FileState& state, const FileState& expected) const;
    void addLostGitFolders();
    void pairRenames(bool byName);

    Path m_recordFolder;
    Tree m_host;
    Tree m_mirror;
    Tree m_notes;
    bool m_isGitFolder;
    Items m_items;
};

/// A reviewed run's pending changes in all its shared folders; none for any other run.
class Pending {
public:
    explicit Pending(const UndoRecord& record);

    [[nodiscard]] const std::map<std::size_t, PendingShare>& shares() const { return m_shares; }
    [[nodiscard]] bool empty() const;
    /// Flagged ones first, then by share and path. Without git's own files.
    [[nodiscard]] std::vector<Change> changes() const;
    [[nodiscard]] std::size_t gitFiles() const;
    [[nodiscard]] ChangeDetail detailOf(const Change& change, bool withDiff) const;

private:
    std::map<std::size_t, PendingShare> m_shares;
};

/// As findSmuggled(), for the repository as it would be once everything was applied.
[[nodiscard]] GitFindings findPendingSmuggled(const UndoRecord& record, const Pending& pending);

} // namespace cordon
