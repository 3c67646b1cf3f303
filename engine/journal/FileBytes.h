#pragma once

#include "engine/files/Tree.h"

namespace cordon {

// Reading and writing a tree's files by offset. These throw Errno.

/// Readable if it is a file that can be read. Empty if nothing is there.
[[nodiscard]] Fd openEntry(const Tree& tree, std::string_view path);
/// Refuses anything but a file, without waiting on it.
[[nodiscard]] Fd openRegular(const Tree& tree, std::string_view path, int flags);
/// Shorter only at the end of the file.
[[nodiscard]] std::string readAt(const Fd& file, std::uint64_t offset, std::uint64_t size);
void writeAt(const Fd& file, std::uint64_t offset, std::string_view bytes);
/// Leaves holes where the source has long runs of zeros, so `to` must end at or before `toOffset`.
void copyBytes(const Fd& from, std::uint64_t fromOffset, const Fd& to, std::uint64_t toOffset,
               std::uint64_t size);

} // namespace cordon
