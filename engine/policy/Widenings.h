#pragma once

#include "engine/policy/Layer.h"

namespace cordon {

/// Leaves in `layer` only what tightens `below`, and describes the rest, each in an inert line.
std::vector<std::string> takeWidenings(Layer& layer, Policy below);

} // namespace cordon
