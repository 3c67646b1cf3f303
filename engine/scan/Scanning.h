#pragma once

#include "engine/inspect/Inspector.h"
#include "engine/policy/Traffic.h"

namespace cordon {

/// Scans what a sandbox sends. `placeholders` are by their secret's name. `overseer` and `traffic`
/// must outlive it.
[[nodiscard]] std::unique_ptr<Inspector>
makeScanning(Overseer& overseer, const Traffic& traffic,
             const std::map<std::string, std::string>& placeholders);

} // namespace cordon
