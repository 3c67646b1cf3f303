#pragma once

// A sandbox's undo record, in data/undo/<id>. Its warden writes the numbered journal folders, or
// a reviewed run's mirrors, and can reach nothing else of it. Every call blocks.

#include "engine/audit/Event.h"
#include "engine/base/Paths.h"

#include <array>
#include <vector>

namespace cordon {

constexpr std::uint64_t maxUndoStoreBytes = 10ULL << 30;

/// The families of actions in which `undo --to` finds a moment. Retention keeps their events.
constexpr std::array<std::string_view, 3> momentActions{"file", "pending", "changes"};

/// Before each start.
void beginUndoRecord(const Paths& paths, const Subject& subject, const Path& workspace);

/// Removes the records of sandboxes that are gone: those that last started more than `maxAge` ago,
/// then the oldest until the rest fit `maxBytes`. One with pending changes always stays. It looks
/// at every stored file.
void pruneUndoRecords(const Paths& paths, const std::string& spared, Duration maxAge,
                      std::uint64_t maxBytes = maxUndoStoreBytes);

/// Creates the journal folder for a writable shared folder, and notes its root.
Path undoFolder(const Paths& paths, const std::string& sandboxId, std::size_t share,
                const Path& root);

struct UndoRecord {
    Path folder;
    Subject subject;
    Path workspace;
    TimePoint createdAt;
    TimePoint startedAt;
    /// By the share's number; empty for a number that is unused.
    std::vector<Path> roots;

    [[nodiscard]] Path journal(std::size_t share) const { return folder / std::to_string(share); }
    /// Held while the record is read or changed.
    [[nodiscard]] Fd lock() const { return lockFile(folder / "lock"); }
};

/// Throws Storage if it is damaged, or of a newer format.
[[nodiscard]] UndoRecord loadUndoRecord(const Paths& paths, const std::string& sandboxId);
/// Newest first, without those that cannot be read, or whose folder is not `having` that name.
[[nodiscard]] std::vector<UndoRecord> listUndoRecords(const Paths& paths, const char* having = "");
/// By id, or the newest that bore the name. Throws NotFound.
[[nodiscard]] UndoRecord findUndoRecord(const Paths& paths, const std::string& nameOrId);

} // namespace cordon
