#pragma once

#include "engine/warden/Confinement.h"
#include "engine/warden/Plan.h"

namespace cordon {

/// All that a warden with this plan may reach.
[[nodiscard]] std::vector<FolderAccess> accessFor(const Plan& plan);

} // namespace cordon
