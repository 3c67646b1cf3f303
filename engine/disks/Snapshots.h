#pragma once

// Copies of what a sandbox keeps of its own: its disk, and its private paths. Calls block, and the
// guest must stand still meanwhile.

#include "engine/sandbox/Machinery.h"

namespace cordon {

struct DiskSnapshot {
    std::string name;
    TimePoint takenAt;
    Path folder;
};

/// The oldest first.
[[nodiscard]] std::vector<DiskSnapshot> listSnapshots(const SandboxPlaces& places);
/// The newest if `name` is empty. Throws NotFound.
[[nodiscard]] DiskSnapshot findSnapshot(const SandboxPlaces& places, const std::string& name);
/// The first free number if `name` is empty. Throws if it is malformed or taken.
[[nodiscard]] std::string newSnapshotName(const SandboxPlaces& places, const std::string& name);

DiskSnapshot takeSnapshot(const SandboxPlaces& places, Runtime& runtime, const GuestRef& guest,
                          const std::string& name);
/// Copies a sandbox's own things into the folder `to`.
void copyOwnThings(Runtime& runtime, const GuestRef& guest, const Path& to);
/// Into a sandbox that is stopped, or new. A failure to copy leaves it as it was.
void restoreSnapshot(const DiskSnapshot& snapshot, const SandboxPlaces& places);

} // namespace cordon
