#pragma once

#include "engine/programs/OwnSandboxes.h"

namespace cordon {

constexpr std::size_t maxMcpSandboxes = 8;

/// Serves the Model Context Protocol, a message a line, until the input ends and all that it held
/// is answered. The calls for one sandbox run in their order, beside those for others.
void serveMcp(int input, int output, OwnSandboxes& sandboxes);

} // namespace cordon
