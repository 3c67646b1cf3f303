#pragma once

#include <string>

namespace cordon {

/// The hunks of a unified diff under "--- a/path" and "+++ b/path", or nothing if the two are
/// equal. Every byte counts as text: it is for the caller to deal with binary content.
[[nodiscard]] std::string unifiedDiff(const std::string& path, std::string_view before,
                                      std::string_view after);

} // namespace cordon
