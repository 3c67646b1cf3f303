// Stores an undo and carries it out. Each action looks at the disk first, so any may be repeated.

#include "engine/base/Error.h"
#include "engine/undo/GitState.h"
#include "engine/undo/Undo.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ranges>
#include <set>

namespace cordon {
namespace {

namespace fs = std::filesystem;
using Type = JournalRecord::Type;

// The file borrows the journal's records: a Failed one says what it takes back and, with a path,
// that it is an apply; a Done one gives each share's position; and each Begin is a swap.
constexpr std::string_view undoHeader = "cordon undo 1\n";

Path intentFile(const UndoRecord& record)
{
    return record.folder / "intent";
}

Path undoFile(const UndoRecord& record, std::uint64_t number)
{
    return record.folder / ("undo-" + std::to_string(number));
}

Undo loadUndo(const Path& path, std::uint64_t number)
try {
    const Fd file = openFile(path, O_RDONLY);
    Undo undo{number};
    const auto add = [&](const JournalRecord& part) {
        if (part.type == Type::Failed) {
            undo.redoes = part.step;
            undo.applies = !part.change.path.empty();
        } else if (part.type == Type::Done) {
            undo.positions.push_back(part.step);
        } else {
            undo.swaps.push_back({part.step, part.change.path, part.state, part.source});
        }
    };
    if (readAt(file, 0, undoHeader.size()) != undoHeader
        || readRecords(file, undoHeader.size(), add) != fs::file_size(path))
        throw Error{ErrorCode::Storage, path.string() + " is damaged, or from a newer Cordon"};
    return undo;
} catch (const Errno& failure) {
    throw Error{ErrorCode::Storage,
                "cannot read " + path.string() + ": " + std::strerror(failure.number)};
}

/// Carries out one shared folder's swaps.
class Execution {
public:
    Execution(const UndoRecord& record, std::size_t share, UndoOutcome& outcome)
        : m_record{record}, m_share{share}, m_tree{record.roots.at(share)},
          m_draft{".cordon-undo-" + record.subject.id}, m_outcome{outcome}
    {
    }

    void run(std::vector<Swap>& swaps)
    {
        each(swaps, &Execution::openUp);
        each(swaps | std::views::reverse, &Execution::clear);
        each(swaps, &Execution::make);
        each(swaps | std::views::reverse, &Execution::close);
        checked(syncfs(openFile(m_tree.root(), O_RDONLY | O_DIRECTORY).get()), "save the undo");
    }

private:
    void each(auto&& swaps, void (Execution::*action)(Swap&))
    {
        for (Swap& swap : swaps) {
            try {
                if (swap.share == m_share)
                    (this->*action)(swap);
            } catch (const Errno& failure) {
                giveUp(swap, UndoProblem::Kind::Failed, std::strerror(failure.number));
            }
        }
    }

    /// From here on the swap asks for what it has already brought about.
    void giveUp(Swap& swap, UndoProblem::Kind kind, const std::string& why)
    {
        if (isIdle(swap))
            return;
        m_outcome.problems.push_back({kind, m_tree.root() / swap.path, why});
        swap.after = needsClearing(swap) && isGone(swap.path) ? FileState{} : swap.before;
        m_idle.insert(&swap);
    }

    [[nodiscard]] bool isGone(const std::string& path) const
    try {
        return !m_tree.status(path);
    } catch (const Errno&) {
        return false;
    }

    [[nodiscard]] bool isIdle(const Swap& swap) const { return m_idle.contains(&swap); }

    static bool needsClearing(const Swap& swap)
    {
        return swap.before.exists()
               && (!swap.after.exists() || swap.before.isFolder() != swap.after.isFolder());
    }

    static bool isAs(const FileState& actual, const FileState& expected)
    {
        return expected.isFolder() ? actual.isFolder() : expected.matches(actual);
    }

    void setMode(const std::string& path, mode_t mode) const
    {
        const Fd folder = m_tree.openFolder(path);
        const mode_t present = statusOf(folder).st_mode & ALLPERMS;
        const mode_t wanted = (mode & ALLPERMS & ~setIdBits) | (present & setIdBits);
        if (wanted != present)
            orErrno(chmod(procPath(folder).c_str(), wanted));
    }

    void openUp(Swap& swap)
    {
        if (const FileState actual = stateAt(m_tree, swap.path, false); actual.isFolder())
            setMode(swap.path, actual.mode | S_IRWXU);
    }

    void clear(Swap& swap)
    {
        if (!needsClearing(swap) || isIdle(swap))
            return;
        const FileState actual = stateAt(m_tree, swap.path, true);
        if (!actual.exists() || isAs(actual, swap.after))
            return;
        if (!isAs(actual, swap.before))
            return giveUp(swap, UndoProblem::Kind::Conflict, "it was changed during the undo");
        orErrno(unlinkat(m_tree.openFolder(parentPath(swap.path)).get(),
                         std::string{lastName(swap.path)}.c_str(),
                         actual.isFolder() ? AT_REMOVEDIR : 0));
    }

    void make(Swap& swap)
    {
        if (!swap.after.exists() || isIdle(swap))
            return;
        const FileState actual = stateAt(m_tree, swap.path, true);
        if (swap.after.isFolder() && actual.isFolder())
            return;
        const Fd folder = m_tree.openFolder(parentPath(swap.path));
        const std::string name{lastName(swap.path)};
        unlinkat(folder.get(), m_draft.c_str(), 0);
        const bool isReady = needsClearing(swap) ? !actual.exists() : isAs(actual, swap.before);
        if (!isReady && !isAs(actual, swap.after))
            return giveUp(swap, UndoProblem::Kind::Conflict, "it was changed during the undo");
        if (isReady && swap.after.isFolder())
            orErrno(mkdirat(folder.get(), name.c_str(), S_IRWXU));
        else if (isReady)
            replace(folder, name, swap.after);
        // The filesystem may round the time.
        const FileState made = stateAt(m_tree, swap.path, true);
        swap.after.modified = made.modified;
        swap.after.checksum = made.checksum;
    }

    void replace(const Fd& folder, const std::string& name, const FileState& state)
    {
        try {
            makeDraft(folder, state);
            const std::array times{timespec{0, UTIME_OMIT}, state.modified};
            orErrno(utimensat(folder.get(), m_draft.c_str(), times.data(), AT_SYMLINK_NOFOLLOW));
            orErrno(renameat(folder.get(), m_draft.c_str(), folder.get(), name.c_str()));
        } catch (const Errno&) {
            unlinkat(folder.get(), m_draft.c_str(), 0);
            throw;
        }
    }

    void makeDraft(const Fd& folder, const FileState& state)
    {
        const mode_t mode = state.mode & ALLPERMS & ~setIdBits;
        const char* draft = m_draft.c_str();
        if (state.isFile()) {
            const Fd file{orErrno(
                openat(folder.get(), draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))};
            copyBytes(storeOf(state), state.offset, file, 0, state.size);
            orErrno(fchmod(file.get(), mode));
        } else if (S_ISLNK(state.mode)) {
            orErrno(symlinkat(state.target.c_str(), folder.get(), draft));
        } else if (S_ISFIFO(state.mode) || S_ISSOCK(state.mode)) {
            orErrno(mknodat(folder.get(), draft, (state.mode & S_IFMT) | mode, 0));
            orErrno(fchmodat(folder.get(), draft, mode, AT_SYMLINK_NOFOLLOW));
        } else {
            throw Errno{EPERM};
        }
    }

    [[nodiscard]] Fd storeOf(const FileState& state) const
    {
        if (state.copy == FileState::Copy::InUndo)
            return openRegular(Tree{m_record.folder}, undoContentName, O_RDONLY);
        return openRegular(Tree{m_record.journal(m_share)}, journalContentName, O_RDONLY);
    }

    void close(Swap& swap)
    {
        if (swap.after.isFolder())
            setMode(swap.path, swap.after.mode);
    }

    const UndoRecord& m_record;
    std::size_t m_share;
    Tree m_tree;
    std::string m_draft;
    UndoOutcome& m_outcome;
    std::set<const Swap*> m_idle;
};

/// True of a swap that was given up, and of one that only opened up a folder.
bool changesNothing(const Swap& swap)
{
    const FileState& before = swap.before;
    const FileState& after = swap.after;
    return before.matches(after)
           && (!before.isFile()
               || (before.copy == after.copy && before.offset == after.offset
                   && before.hasTimeOf(after)));
}

} // namespace

bool hasInterruptedUndo(const UndoRecord& record)
{
    return fs::exists(intentFile(record));
}

void storeIntent(const UndoRecord& record, const Undo& undo)
{
    std::string bytes{undoHeader};
    bytes += encode({Type::Failed, undo.redoes, {.path = undo.applies ? "apply" : ""}});
    for (const std::uint64_t position : undo.positions)
        bytes += encode({Type::Done, position});
    for (const Swap& swap : undo.swaps)
        bytes += encode({Type::Begin, swap.share, {.path = swap.path}, swap.before, swap.after});
    if (bytes.size() > maxJournalLogBytes)
        throw Error{ErrorCode::InvalidInput, "that is too much for one undo; name some paths"};
    replaceFile(intentFile(record), bytes);
}

std::vector<Undo> loadUndos(const UndoRecord& record)
{
    std::vector<Undo> undos;
    for (std::uint64_t number = 1; fs::exists(undoFile(record, number)); ++number)
        undos.push_back(loadUndo(undoFile(record, number), number));
    return undos;
}

UndoOutcome finishUndo(const UndoRecord& record)
{
    UndoOutcome outcome{loadUndo(intentFile(record), 1)};
    Undo& undo = outcome.undo;
    while (fs::exists(undoFile(record, undo.number)))
        ++undo.number;
    for (std::size_t share = 0; share < record.roots.size(); ++share) {
        if (std::ranges::find(undo.swaps, share, &Swap::share) != undo.swaps.end())
            Execution{record, share, outcome}.run(undo.swaps);
    }
    std::erase_if(undo.swaps, changesNothing);
    if (std::ranges::any_of(undo.swaps, [&](const Swap& swap) {
            const Path file = record.roots.at(swap.share) / swap.path;
            return undo.applies
                       ? file.filename() == "index" && file == indexFileOf(record.workspace)
                       : isNotedIndex(record.folder, file);
        }))
        noteIndex(record.folder, record.workspace);
    storeIntent(record, undo);
    fs::rename(intentFile(record), undoFile(record, undo.number));
    return outcome;
}

UndoOutcome carryOut(const UndoRecord& record, UndoOutcome prepared)
{
    if (prepared.undo.number == 0)
        return prepared;
    UndoOutcome finished = finishUndo(record);
    prepared.undo = std::move(finished.undo);
    std::ranges::move(finished.problems, std::back_inserter(prepared.problems));
    return prepared;
}

} // namespace cordon
