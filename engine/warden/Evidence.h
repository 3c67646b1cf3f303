#pragma once

#include "engine/actions/PushReview.h"

namespace cordon {

struct Plan;
struct Policy;

/// The shared folders in which a push's objects may be.
[[nodiscard]] PushEvidence pushEvidenceFor(const Plan& plan, const Policy& policy);

} // namespace cordon
