#pragma once

#include <functional>
#include <optional>
#include <string>

namespace cordon {

/// Why replacing a git configuration `before` with `after` could make git run something, if it
/// could. Only settings known to be harmless may come, go or change. `isOwnFolder` judges a new
/// core.worktree.
[[nodiscard]] std::optional<std::string>
whyUnsafeConfig(std::string_view before, std::string_view after,
                const std::function<bool(const std::string&)>& isOwnFolder);

} // namespace cordon
