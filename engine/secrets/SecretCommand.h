#pragma once

#include "engine/base/SecretValue.h"
#include "engine/base/Time.h"

#include <atomic>
#include <vector>

namespace cordon {

/// Long enough to unlock a password manager that asks in a window of its own.
constexpr std::chrono::seconds commandDeadline{30};

/// What the command prints. It runs in /, with no terminal and no input. Blocks, and throws if it
/// fails, prints too much, is late or `stopping` is set; its whole process group is then killed.
[[nodiscard]] SecretValue runSecretCommand(const std::string& name,
                                           const std::vector<std::string>& command,
                                           Duration deadline, const std::atomic<bool>& stopping);

} // namespace cordon
