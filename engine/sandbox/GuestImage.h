#pragma once

#include "engine/image/Image.h"
#include "engine/sandbox/Record.h"

namespace cordon {

/// Blocks. What a sandbox boots, pinned: the image that its writable system was made over, or else
/// the one that its record names, which is built if it must be. Tells of an old one, once a day.
[[nodiscard]] Image takeImage(const Paths& paths, const SandboxRecord& record,
                              const Progress& progress);

/// Those that the image brings yield to Cordon's and the user's, except that its PATH is used.
void addImageVariables(std::map<std::string, std::string>& variables, const Image& image,
                       const Spec& spec);

/// A line to follow a failed boot. Only sizes are checked at a start, since reading takes seconds.
[[nodiscard]] std::string damagedImageAdvice(const std::string& name);

} // namespace cordon
