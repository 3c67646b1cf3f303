#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/sandbox/Record.h"

namespace cordon {

/// Whether a warden may record this action, or ask about it. It cannot speak for the user or the
/// engine.
[[nodiscard]] bool isWardensAction(const std::string& action);

/// Throws Forbidden for what a warden may not record.
[[nodiscard]] Event eventFrom(const Json& reported, const SandboxRecord& record);

} // namespace cordon
