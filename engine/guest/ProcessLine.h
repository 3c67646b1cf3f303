#pragma once

#include <string>

namespace cordon::guest {

/// The start of a process's command line, as UTF-8. Throws if the process is gone.
[[nodiscard]] std::string processLine(int pid);

} // namespace cordon::guest
