#pragma once

#include "engine/base/JsonFwd.h"

namespace cordon {

struct AuditRequest;

/// The result of audit.activity. But for tokens it reads the indexes alone.
[[nodiscard]] Json countActivity(const AuditRequest& request);

} // namespace cordon
