#pragma once

#include "engine/files/ProtectedPaths.h"
#include "engine/undo/Changes.h"

namespace cordon {

/// Which changes deserve a look, because the host may run or obey the file.
class Flags {
public:
    Flags();

    /// Empty if there is none.
    [[nodiscard]] std::string reasonFor(const Change& change, const Path& root) const;

private:
    std::vector<std::pair<Glob, std::string>> m_rules;
    FoldedPath m_unflagged;
    ProtectedPaths m_protected{{}, {}};
};

} // namespace cordon
