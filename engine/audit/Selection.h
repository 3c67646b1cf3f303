#pragma once

#include "engine/audit/Database.h"
#include "engine/audit/EventFilter.h"
#include "engine/audit/Removal.h"

#include <functional>

namespace cordon {

/// Visits the numbers of the events within `held` that meet the filter, its text aside, until
/// `visit` returns false. No statement is running during a visit.
void selectEvents(Database& database, const EventFilter& filter, SeqRange held,
                  const std::function<bool(std::int64_t)>& visit);

/// How many of those lie from each of the rising `edges` to the next, whatever the filter's period.
[[nodiscard]] std::vector<std::int64_t> countEvents(Database& database, EventFilter filter,
                                                    SeqRange held,
                                                    const std::vector<TimePoint>& edges);

} // namespace cordon
