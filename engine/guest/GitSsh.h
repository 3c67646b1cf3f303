#pragma once

#include <string>
#include <vector>

namespace cordon::guest {

/// What the guest's git runs in place of ssh, with ssh's arguments. It has the host carry out a
/// fetch or push, or else becomes the guest's own ssh. Returns the exit status.
[[nodiscard]] int runGitSsh(std::vector<std::string> arguments);

} // namespace cordon::guest
