#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace cordon {

/// Why replacing a git configuration `before` with `after` could make git run something, if it
/// could. Only settings known to be harmless may come, go or change. `isOwnFolder` judges a new
/// core.worktree.
[[nodiscard]] std::optional<std::string>
whyUnsafeConfig(std::string_view before, std::string_view after,
                const std::function<bool(const std::string&)>& isOwnFolder);

/// Whether git could take a folder of this name for its own, given the entries that it has.
[[nodiscard]] bool makesGitFolder(std::string_view name,
                                  const std::function<bool(std::string_view entry)>& has);

} // namespace cordon
