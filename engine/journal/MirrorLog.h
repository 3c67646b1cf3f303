#pragma once

// A mirror's folder holds two that a warden may write in, but cannot replace: its tree, and its
// notes. Those are a log of the paths that the sandbox has taken for its own, and a file of the
// contents that the log points into.

#include "engine/journal/JournalFormat.h"

#include <map>

namespace cordon {

constexpr const char* mirrorTreeName = "tree";
constexpr const char* mirrorNotesName = "notes";

struct MirrorLog {
    /// How many undos and applies there had been when the log was begun.
    std::uint64_t undos = 0;
    /// What the sandbox had seen of the host at each path, before it first changed it.
    std::map<std::string, FileState> bases;
    /// Where a torn record starts, or else the end.
    std::uint64_t bytes = 0;
};

/// Throws Errno, and Error if it has another format.
[[nodiscard]] MirrorLog readMirrorLog(const Fd& file);
[[nodiscard]] std::string encode(const MirrorLog& log);
/// What is appended for one more path.
[[nodiscard]] std::string encodeBase(const std::string& path, const FileState& base);

} // namespace cordon
