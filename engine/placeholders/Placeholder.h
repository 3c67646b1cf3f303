#pragma once

#include <string>
#include <string_view>

namespace cordon {

/// In every placeholder.
constexpr std::string_view placeholderMark = "CordonPlaceholder";

/// What the guest holds in place of `value`. Of the value it has only a well-known prefix, which
/// clients check. It is the same in each run, so that an agent does not take it for a new key.
[[nodiscard]] std::string placeholderFor(const std::string& name, std::string_view value);

/// Such as "ghp_". Empty if it has none.
[[nodiscard]] std::string_view wellKnownPrefixOf(std::string_view key);

} // namespace cordon
