#pragma once

#include "engine/undo/GitState.h"
#include "engine/undo/UndoStore.h"

namespace cordon {

/// Takes the SHA-256 of the workspace's protected files, and returns the events to append:
/// config.digest, and at the end a config.outside_change for each difference that no step of the
/// journal explains. Call it after beginUndoRecord, and with `atEnd` once the warden is gone, when
/// it also closes the run's undo record. Blocks.
[[nodiscard]] std::vector<Event> recordProtectedFiles(const Paths& paths, const Subject& subject,
                                                      const Path& workspace,
                                                      const std::vector<std::string>& locked,
                                                      bool atEnd);

/// What the run left in git alone: as found at its end, or as it stands while it lasts. Needs the
/// record's lock, and so does the next.
[[nodiscard]] GitFindings gitFindingsOf(const UndoRecord& record);
/// Looks again, once an undo has changed git's files.
void renewGitFindings(const UndoRecord& record);

} // namespace cordon
