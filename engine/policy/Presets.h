#pragma once

#include "engine/policy/HostSettings.h"
#include "engine/policy/Layer.h"

namespace cordon {

/// Sorted.
[[nodiscard]] std::vector<std::string> presetNames();

/// Returns the name. Throws InvalidInput, with the preset that was probably meant.
[[nodiscard]] std::string checkedPreset(const std::string& name);

[[nodiscard]] std::vector<std::string> secretsOfPreset(const std::string& name);

/// What presets follow.
struct Surroundings {
    HostSettings host;
    std::vector<Remote> remotes;
};

/// Those that the balanced profile includes.
[[nodiscard]] std::vector<std::string> balancedPresets(const std::vector<Remote>& remotes);

enum class Chosen { ByName, ByProfile };

/// A file of resources/presets, with the user's mirrors. Blocks.
[[nodiscard]] Layer loadPreset(const std::string& name, const Surroundings& surroundings,
                               Chosen chosen = Chosen::ByName);

} // namespace cordon
