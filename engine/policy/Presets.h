#pragma once

#include "engine/policy/Layer.h"

namespace cordon {

/// Sorted.
[[nodiscard]] std::vector<std::string> presetNames();

/// Returns the name. Throws InvalidInput, with the preset that was probably meant.
[[nodiscard]] std::string checkedPreset(const std::string& name);

/// A file of resources/presets. Blocks while a package tool is asked for its mirrors; if that
/// fails, the preset allows none and carries a warning.
[[nodiscard]] Layer loadPreset(const std::string& name);

} // namespace cordon
