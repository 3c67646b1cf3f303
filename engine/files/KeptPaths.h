#pragma once

// In an agent's home the guest reaches only the kept paths, and the folders that lead to them. A
// path is kept or not by its name, so nothing may let one name stand for another.

#include "engine/files/FileEvent.h"
#include "engine/files/View.h"

namespace cordon {

/// Why the entry may not have this type and mode. Empty if it may, or the view keeps no paths.
[[nodiscard]] std::string whyNotKept(const View& view, const std::string& path, mode_t mode);

/// The same for what a change brings to its path. A folder's move throws EXDEV: tools then copy it,
/// and each file lands where its new name belongs.
[[nodiscard]] std::string whyNotKept(const View& view, const FileEvent& change);

} // namespace cordon
