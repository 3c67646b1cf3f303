#pragma once

// A reviewed run writes to a mirror of each shared folder, in its undo record. An apply carries
// changes from there to the host as an undo does, and so can be undone. Every call blocks, and
// but for the first three needs the record's lock.

#include "engine/undo/Undo.h"

namespace cordon {

/// What a share's file gate protects, besides the built-in paths.
struct ShareLocks {
    std::vector<std::string> locked;
    std::vector<std::string> hidden;
    std::string hooksPath;
};

/// Before each start, after undoFolder(). Returns the folder of the share's mirror, which then
/// holds only what is still pending.
Path beginReview(const Paths& paths, const std::string& sandboxId, std::size_t share,
                 const ShareLocks& locks);
/// True also if that cannot be told.
[[nodiscard]] bool hasPendingChanges(const UndoRecord& record);
/// Throws Conflict if a new sandbox of this name would hide another's pending changes.
void requireNothingPending(const Paths& paths, const Subject& subject);

[[nodiscard]] bool isReviewed(const UndoRecord& record);
/// It is missing once it has been discarded.
[[nodiscard]] Path mirrorFolder(const UndoRecord& record, std::size_t share);
[[nodiscard]] ShareLocks loadShareLocks(const UndoRecord& record, std::size_t share);
/// An empty folder, which holds until the next call.
[[nodiscard]] Path reviewScratch(const UndoRecord& record);
/// Once the warden is gone: removes the copies of what the sandbox only read.
void dropCachedFiles(const UndoRecord& record);

/// Works out an apply and stores its intent, for carryOut(). `paths` are absolute; none means all.
[[nodiscard]] UndoOutcome prepareApply(const UndoRecord& record, const std::vector<Path>& paths);
/// All of them or, if interrupted, none. No warden may be using the mirrors.
void discardPendingChanges(const UndoRecord& record);

} // namespace cordon
