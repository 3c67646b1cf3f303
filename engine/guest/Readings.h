#pragma once

#include "engine/base/Files.h"

#include <vector>

namespace cordon::guest {

/// One way to say which program an exec starts, and with what.
struct Reading {
    /// A base name.
    std::string program;
    /// Whether the command was given so. Otherwise it only comes to this, by a link or a "#!".
    bool written = false;
    /// Its arguments are these, and then the exec's own from this index on.
    std::vector<std::string> before;
    std::size_t from = 1;
};

/// The first is by the name in `shown`. `route` leads to the file, whose start is read.
[[nodiscard]] std::vector<Reading> readingsOf(const Path& shown, const Path& route,
                                              const std::vector<std::string>& arguments);

} // namespace cordon::guest
