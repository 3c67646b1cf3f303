#pragma once

// The results of the changes.* methods. Every call blocks, and needs the record's lock.

#include "engine/base/JsonFwd.h"
#include "engine/undo/Undo.h"

namespace cordon {

class Pending;

struct ChangePage {
    std::size_t offset = 0;
    bool withDiffs = false;
    /// Unless empty, only the changes to this path are listed. It is spelled as in the listing.
    std::string path;
};

/// Without a page, only the summary.
[[nodiscard]] Json describeChanges(const UndoRecord& record, const std::optional<ChangePage>& page);
[[nodiscard]] Json describeOutcome(const UndoRecord& record, const UndoOutcome& outcome);
/// The sandbox, and how many changes of each kind are pending.
[[nodiscard]] Json describePending(const UndoRecord& record, const Pending& pending);

} // namespace cordon
