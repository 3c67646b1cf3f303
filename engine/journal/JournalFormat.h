#pragma once

// A journal folder holds a log of records, and a file of the contents that they point into.

#include "engine/files/Journal.h"
#include "engine/journal/FileBytes.h"

namespace cordon {

constexpr const char* journalLogName = "log";
constexpr const char* journalContentName = "content";
/// Followed by one byte, which is '!' once a step could not be written down.
constexpr std::string_view journalHeader = "cordon journal 1";
constexpr std::uint64_t maxJournalLogBytes = 256 << 20;
/// Never restored, so never compared.
constexpr mode_t setIdBits = S_ISUID | S_ISGID;

/// What is at a path, and where a copy of its content is.
struct FileState {
    enum class Copy { None, InJournal, InUndo };

    /// With the type; 0 if nothing is there.
    mode_t mode = 0;
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    timespec modified{};
    /// Of a small file's content, to notice edits; 0 if unknown.
    std::uint64_t checksum = 0;
    /// Of a link.
    std::string target;
    Copy copy = Copy::None;
    std::uint64_t offset = 0;

    [[nodiscard]] bool exists() const { return mode != 0; }
    [[nodiscard]] bool isFile() const { return S_ISREG(mode); }
    [[nodiscard]] bool isFolder() const { return S_ISDIR(mode); }
    [[nodiscard]] bool hasTimeOf(const FileState& other) const;
    /// Whether nothing suggests an edit between the two.
    [[nodiscard]] bool matches(const FileState& other) const;
};

/// These throw Errno.
[[nodiscard]] FileState stateOf(const Fd& file, bool withChecksum);
[[nodiscard]] FileState stateAt(const Tree& tree, std::string_view path, bool withChecksum);

struct JournalRecord {
    enum class Type { Begin, Done, Failed };

    Type type = Type::Begin;
    std::uint64_t step = 0;
    HostChange change;
    /// At the change's path: before it in a Begin, after it in a Done.
    FileState state;
    /// At its `from`, before it.
    FileState source;
};

[[nodiscard]] std::string encode(const JournalRecord& record);

/// Calls `visit` on each record from `offset` on, up to the first that is torn or malformed, and
/// returns where that one starts. Paths are checked to be relative and plain.
std::uint64_t readRecords(const Fd& file, std::uint64_t offset,
                          const std::function<void(JournalRecord&)>& visit);

/// Whether the log holds every step. Throws Error if it has another format.
bool checkJournalHeader(const Fd& log);

/// Whether `path` is `folder` or lies below it.
[[nodiscard]] bool isAtOrBelow(std::string_view path, std::string_view folder);

} // namespace cordon
