#pragma once

#include <string>

namespace cordon {

/// What to answer a refused connection that began with `opening`, so that its client can show why:
/// an HTTP 403, an SSH disconnection or, as TLS has no room for words, an "access denied" alert.
/// Empty for any other protocol. `blocked` is false where the host was allowed but unreachable.
[[nodiscard]] std::string refusalFor(std::string_view opening, const std::string& reason,
                                     bool blocked);

} // namespace cordon
