#pragma once

#include <string>

namespace cordon {

[[nodiscard]] std::string version();

} // namespace cordon
