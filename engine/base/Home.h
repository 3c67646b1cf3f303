#pragma once

#include "engine/base/Paths.h"

namespace cordon {

/// With the user's home for a "~/" at its start.
[[nodiscard]] inline Path belowHome(const std::string& path)
{
    return path.starts_with("~/") ? userHome() / path.substr(2) : Path{path};
}

} // namespace cordon
