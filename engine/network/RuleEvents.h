#pragma once

#include "engine/audit/Event.h"
#include "engine/base/JsonFwd.h"
#include "engine/policy/RuleStore.h"

namespace cordon {

/// A rule as the API and the log show it.
[[nodiscard]] Json ruleJson(const StoredRule& rule);

/// The user's policy.change. `change` is "add" or "remove".
[[nodiscard]] Event ruleEvent(const StoredRule& rule, const std::string& change);

} // namespace cordon
