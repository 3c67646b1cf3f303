#pragma once

#include "engine/undo/History.h"

namespace cordon {

/// One net change between a sandbox's first start and now.
struct Change {
    enum class Kind { Created, Changed, Deleted, Renamed };

    Kind kind = Kind::Changed;
    std::size_t share = 0;
    std::string path;
    /// Of a rename.
    std::string from;
    History::Side before;
    FileState after;
    /// Why it deserves a look, or nothing.
    std::string flag;
    /// It is a reviewed run's, and not on the host.
    bool pending = false;
};

struct ChangeDetail {
    struct Version {
        FileState state;
        std::optional<History::Content> content;
    };

    std::string diff;
    /// Why there is no diff, or nothing.
    std::string note;
    bool editedSince = false;

    /// Sets the diff or the note. Throws Errno.
    void compare(const std::string& path, const Version& before, const Version& after);
};

/// What a sandbox changed in all its shared folders. Blocks, and needs the record's lock.
class Changes {
public:
    explicit Changes(const UndoRecord& record);

    /// Flagged ones first, then by share and path. Without git's own files.
    [[nodiscard]] const std::vector<Change>& all() const { return m_changes; }
    [[nodiscard]] std::size_t gitFiles() const { return m_gitFiles; }
    [[nodiscard]] bool complete() const { return m_complete; }
    [[nodiscard]] ChangeDetail detailOf(const Change& change, bool withDiff) const;

private:
    void collect(std::size_t share, History& history, bool wasUndone);

    std::map<std::size_t, History> m_histories;
    std::vector<Change> m_changes;
    std::size_t m_gitFiles = 0;
    bool m_complete = true;
};

/// Whether undo has what the change destroyed.
[[nodiscard]] bool wasKept(const Change& change);

} // namespace cordon
