#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cordon {

/// The words as a shell would take them back.
[[nodiscard]] std::string quotedCommand(const std::vector<std::string>& words);
/// The other way round, with nothing expanded. Empty if a quote stays open.
[[nodiscard]] std::optional<std::vector<std::string>> shellWords(std::string_view line);
/// In double quotes, with a backslash before each of those and itself.
[[nodiscard]] std::string doubleQuoted(std::string_view text);

} // namespace cordon
