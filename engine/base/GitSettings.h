#pragma once

#include "engine/base/Files.h"

namespace cordon {

/// The user's git settings that a sandbox needs. Each is empty if unset.
struct GitSettings {
    std::string name;
    std::string email;
    std::string hooksPath;
};

/// As git itself sees them in that folder, in this process's environment. Blocks.
[[nodiscard]] GitSettings readGitSettings(const Path& folder);

} // namespace cordon
