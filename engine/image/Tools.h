#pragma once

#include "engine/base/Process.h"
#include "engine/image/Image.h"

namespace cordon {

/// "NAME=value" for each of these variables that is set.
[[nodiscard]] std::vector<std::string> inherited(const std::vector<std::string>& names);

/// Throws, with a remedy, if runInNamespaces() cannot work for this user.
void requireNamespaces();

/// Runs a script of the resources as root in namespaces of its own, which end with it and with the
/// caller, and tells of its steps. Without an `environment` it gets this process's.
void runInNamespaces(const std::string& action, const std::vector<std::string>& command,
                     const std::optional<std::vector<std::string>>& environment,
                     const Progress& progress);

/// Runs npm, with no package's scripts, in a project of its own: `scratch`/npm.
std::string runNpm(const std::string& action, const Path& scratch, std::vector<std::string> words);

/// What each takes on its disk, 0 if it is missing. A file with several names counts for the first.
[[nodiscard]] std::vector<std::uintmax_t> diskUse(const std::vector<Path>& paths);

/// With its holes, and in no time where the file system can share blocks.
void copyTree(const Path& from, const Path& to);

} // namespace cordon
