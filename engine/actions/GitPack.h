#pragma once

// The parts of git's pack format that both a push and a pack on disk need. Each throws Protocol
// for what is damaged or too large.

#include "engine/actions/GitInflater.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cordon {

/// Of a commit, tree or tag that Cordon reads.
constexpr std::size_t maxGitObjectBytes = 2 << 20;

enum class GitType { Commit = 1, Tree, Blob, Tag, OffsetDelta = 6, IdDelta };

struct PackEntry {
    GitType type = GitType::Blob;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// A delta has one of these.
    std::uint64_t baseOffset = 0;
    std::string baseId;
    std::string content;

    /// Takes an entry's head from the front of `bytes`. Empty, and takes none, if it is not whole.
    [[nodiscard]] static std::optional<PackEntry>
    takeHead(std::string_view& bytes, std::uint64_t offset, std::size_t idBytes);
};

[[nodiscard]] std::string applyDelta(std::string_view base, std::string_view delta);
[[nodiscard]] std::uint64_t bigEndian(std::string_view bytes);

/// Reads a pack's entries up to its first file, since git puts commits and trees before those.
class PackStartReader {
public:
    explicit PackStartReader(std::size_t idBytes) : m_idBytes{idBytes} {}

    /// Adds to `entries`. True once it will add no more, also for a damaged pack: that is the
    /// server's to refuse.
    bool feed(std::string_view bytes, std::vector<PackEntry>& entries);

private:
    [[nodiscard]] bool read(std::string_view& rest, std::vector<PackEntry>& entries);

    std::size_t m_idBytes;
    std::string m_unread;
    std::uint64_t m_fedBytes = 0;
    std::uint64_t m_keptBytes = 0;
    std::optional<std::uint64_t> m_count;
    std::optional<PackEntry> m_entry;
    std::optional<GitInflater> m_inflater;
};

} // namespace cordon
