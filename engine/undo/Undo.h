#pragma once

// An undo is planned, stored as an intent together with all that it replaces, then carried out.
// Once stored it is part of the history, which is how it can be taken back. Every call blocks,
// and needs the record's lock.

#include "engine/journal/JournalFormat.h"
#include "engine/undo/UndoStore.h"

namespace cordon {

/// In the record's folder: the contents that its undos replaced or moved.
constexpr const char* undoContentName = "undo-content";

/// A time in one shared folder's history. All zero is the start.
struct Point {
    /// Just after this step or this undo, whichever came later.
    std::uint64_t step = 0;
    std::uint64_t undo = 0;
    /// Or just before this undo.
    std::uint64_t beforeUndo = 0;
};

struct Swap {
    std::size_t share = 0;
    std::string path;
    FileState before;
    FileState after;
};

struct Undo {
    /// From one.
    std::uint64_t number = 0;
    /// The undo that it takes back, or 0.
    std::uint64_t redoes = 0;
    /// How many records each share's journal had.
    std::vector<std::uint64_t> positions;
    /// A folder comes before what it holds.
    std::vector<Swap> swaps;
    /// It is an apply, which carries a reviewed run's changes to the host in the same way.
    bool applies = false;
};

struct UndoRequest {
    /// Absolute. None means all.
    std::vector<Path> paths;
    /// By share. Any that is missing is the start.
    std::vector<Point> points;
    bool redo = false;
};

struct UndoProblem {
    enum class Kind { Conflict, NotKept, Failed };

    Kind kind;
    Path path;
    std::string why;
};

struct UndoOutcome {
    /// What was done. Its number is 0 if there was nothing to do.
    Undo undo;
    /// The paths that were left as they are.
    std::vector<UndoProblem> problems;
    /// Whether the journals hold every step.
    bool complete = true;
};

/// Works out an undo and stores its intent. In the shared folders it only unpacks the branches of
/// other worktrees, which is no change to git.
[[nodiscard]] UndoOutcome prepareUndo(const UndoRecord& record, const UndoRequest& request);
/// Carries out the stored intent, from wherever an earlier attempt stopped.
[[nodiscard]] UndoOutcome finishUndo(const UndoRecord& record);
/// Carries out what was prepared, if anything, and adds the problems that it meets.
[[nodiscard]] UndoOutcome carryOut(const UndoRecord& record, UndoOutcome prepared);
/// Prepares an undo and carries it out.
[[nodiscard]] UndoOutcome performUndo(const UndoRecord& record, const UndoRequest& request);

[[nodiscard]] bool hasInterruptedUndo(const UndoRecord& record);
void storeIntent(const UndoRecord& record, const Undo& undo);
/// The finished ones, oldest first.
[[nodiscard]] std::vector<Undo> loadUndos(const UndoRecord& record);

} // namespace cordon
