#pragma once

#include "engine/journal/JournalFormat.h"
#include "engine/undo/Undo.h"

#include <deque>
#include <map>

namespace cordon {

/// A shared folder's journal and its undos, replayed into what each path held at each time. The
/// journal is untrusted: at worst, it names the wrong content for a path beneath the root.
class History {
public:
    /// Counts steps and undos. 0 is before the first.
    using Time = std::uint64_t;

    struct Side {
        FileState state;
        /// Where the same entry is at the other of the two times.
        std::optional<std::string> otherPath;
        /// It was renamed itself, rather than with a folder above it.
        bool renamed = false;
        /// Its content was never destroyed, and so is read from the folder itself.
        bool live = false;
    };

    struct Difference {
        Side then;
        /// As the sandbox, or an undo, left it.
        Side now;
        /// Someone else changed it between two steps.
        bool edited = false;
        /// A step on it has not ended.
        bool open = false;
    };
    using Differences = std::map<std::string, Difference>;

    struct Content {
        const Fd* file = nullptr;
        std::uint64_t offset = 0;
        Fd owned;

        [[nodiscard]] const Fd& source() const { return file != nullptr ? *file : owned; }
    };

    /// Throws Error.
    History(const UndoRecord& record, std::size_t share, const std::vector<Undo>& undos);

    [[nodiscard]] const Tree& tree() const { return m_tree; }
    /// Whether the journal holds every step.
    [[nodiscard]] bool complete() const { return m_complete; }
    [[nodiscard]] std::uint64_t records() const { return m_records; }
    [[nodiscard]] Time after(const Point& point) const;

    /// The paths that may differ between `time` and now. With `wholeFolders`, also all that a
    /// renamed folder holds.
    [[nodiscard]] Differences since(Time time, bool wholeFolders);

    /// Of a file. Empty if it was not kept, or cannot be read.
    [[nodiscard]] std::optional<Content> contentOf(const Side& then) const;
    /// Whether `path`, whose state is `actual`, holds the same but for its time.
    [[nodiscard]] bool holds(const std::string& path, const FileState& actual,
                             const Side& then) const;

private:
    struct Entry {
        struct Place {
            Time since;
            /// Null once it is removed.
            Entry* folder;
            std::string name;
        };
        struct Moment {
            Time at;
            FileState before;
            bool destroys;
            bool edited;
        };

        std::vector<Place> places;
        std::vector<Moment> moments;
        std::optional<FileState> last;
        int openSteps = 0;
        std::map<std::string, Entry*, std::less<>> children;
    };

    void replay(const Fd& log, std::size_t share, const std::vector<Undo>& undos);
    void begin(const JournalRecord& record);
    void end(const JournalRecord& record);
    void replayUndo(const Undo& undo, std::size_t share);

    Entry& childOf(Entry& folder, std::string_view name);
    Entry& entryAt(std::string_view path);
    Entry& create(const std::string& path);
    void observe(Entry& entry, const FileState& state, bool destroys) const;
    void remove(const std::string& path, const FileState& state);
    void detach(Entry& entry) const;
    void place(Entry& entry, const std::string& path);

    [[nodiscard]] static const Entry::Place* placeAt(const Entry& entry, Time time);
    [[nodiscard]] std::optional<std::string> pathAt(const Entry& entry, Time time) const;
    [[nodiscard]] static Side sideAt(const Entry& entry, Time time);
    void compare(Entry& entry, Time time, bool wholeFolders, Differences& differences);
    void markEdits(const Entry& entry, Time time, Differences& differences) const;

    Tree m_tree;
    Fd m_journalContent;
    Fd m_undoContent;
    bool m_complete = true;
    std::uint64_t m_records = 0;
    Time m_now = 0;
    /// The first is the root. One that the journal did not see made has been there from the start.
    std::deque<Entry> m_entries{1};
    std::map<std::uint64_t, std::pair<Entry*, HostChange::Kind>> m_open;
    std::map<std::uint64_t, Time> m_stepTimes;
    std::map<std::uint64_t, Time> m_undoTimes;
};

/// Compares `one` from `offset` on with the start of `other`. Throws Errno.
[[nodiscard]] bool haveSameBytes(const Fd& one, std::uint64_t offset, const Fd& other,
                                 std::uint64_t size);

/// The git folder that `path` lies in, relative to `root`; the empty path if `root` lies in one.
[[nodiscard]] std::optional<std::string> gitFolderOf(const Path& root, const std::string& path);

} // namespace cordon
