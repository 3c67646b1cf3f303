#pragma once

// The parts of reading a policy that need no TOML parser.

#include <optional>
#include <string>
#include <string_view>

namespace cordon {

/// The line on which TOML text first nests too deep. The parser recurses without limit on dotted
/// keys, so this runs before it.
[[nodiscard]] std::optional<std::size_t> lineOfDeepNesting(std::string_view toml);

/// A file pattern in the form that Policy::Files promises. Throws InvalidInput.
[[nodiscard]] std::string normalGlob(std::string_view typed);
/// The same, for a folder that is named without wildcards.
[[nodiscard]] std::string normalPrivatePath(std::string_view typed);

} // namespace cordon
