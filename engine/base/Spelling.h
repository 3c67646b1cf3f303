#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cordon {

/// The candidate that `typed` is most likely a slip for, if any is near.
[[nodiscard]] std::optional<std::string> nearestWord(std::string_view typed,
                                                     const std::vector<std::string>& candidates);

/// "unknown key; did you mean allow?"
[[nodiscard]] std::string unknownKeyWords(const std::string& key,
                                          const std::vector<std::string>& known);

} // namespace cordon
