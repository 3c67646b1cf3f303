#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/policy/Traffic.h"

namespace cordon {

/// A part of the policy's snapshot. Secrets are in it by name only.
[[nodiscard]] Json trafficJson(const Traffic& traffic);
/// Throws if anything is missing or damaged.
[[nodiscard]] Traffic trafficFrom(const Json& json);

[[nodiscard]] Verdict verdictNamed(const std::string& name);

} // namespace cordon
