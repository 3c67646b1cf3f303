#pragma once

#include "engine/base/Process.h"

namespace cordon {

/// The same command, but killed if the calling thread dies, so that no builder outlives its lock.
[[nodiscard]] std::vector<std::string> tiedToCaller(std::vector<std::string> command);

/// "NAME=value" for each of these variables that is set.
[[nodiscard]] std::vector<std::string> inherited(const std::vector<std::string>& names);

} // namespace cordon
