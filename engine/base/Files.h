#pragma once

#include "engine/base/Fd.h"

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace cordon {

using Path = std::filesystem::path;

/// open(2) with close-on-exec. Throws.
[[nodiscard]] Fd openFile(const Path& path, int flags, mode_t mode = 0600);

/// Reads to the end. Throws past `maxBytes`.
[[nodiscard]] std::string readAll(int descriptor, std::string_view what,
                                  std::size_t maxBytes = 16 << 20);
[[nodiscard]] std::string readFile(const Path& path, std::size_t maxBytes = 16 << 20);

/// Blocks until everything is written. Throws.
void writeAll(int descriptor, std::string_view bytes);
void writeFile(const Path& path, std::string_view content, mode_t mode = 0600);

/// Replaces the file durably and in one step: a crash leaves the old content or the new.
void replaceFile(const Path& path, std::string_view content, mode_t mode = 0600);

/// Creates the folder, with its parents, for this user alone. Returns it.
Path makePrivateFolder(const Path& path);

/// Removes a tree even where its folders are read-only. A missing one is no error.
void removeTree(const Path& path);

/// Whether `path` is `folder` or lies below it, by name alone.
[[nodiscard]] bool isWithin(const Path& path, const Path& folder);

/// Waits for an exclusive lock on the file, held until the descriptor closes.
[[nodiscard]] Fd lockFile(const Path& path);

} // namespace cordon
