#pragma once

#include "engine/approvals/Grant.h"

namespace cordon {

[[nodiscard]] Event requestEvent(const PendingApproval& approval);

/// approval.approve, approval.deny or approval.expire. `grant` is null for the last two.
[[nodiscard]] Event endEvent(const PendingApproval& approval, const Answer& answer,
                             const Grant* grant);

/// A reply that was turned down. Of an unknown request, `approval` holds only the id.
[[nodiscard]] Event refusalEvent(const PendingApproval& approval, const Reply& reply,
                                 const std::string& why);

} // namespace cordon
