#pragma once

// Reads of the stored log. Each blocks, on a connection of its own, so any thread may call it.

#include "engine/base/Paths.h"
#include "engine/base/Time.h"

#include <cstdint>
#include <limits>
#include <vector>

namespace cordon {

struct EventFilter {
    /// A name or an id; empty for all.
    std::string sandbox;
    /// Empty for all.
    std::string action;
    bool violationsOnly = false;
    std::int64_t after = 0;
    std::int64_t before = std::numeric_limits<std::int64_t>::max();
    bool newestFirst = false;
    std::size_t limit = 200;
};

struct EventPage {
    struct Entry {
        std::int64_t seq = 0;
        std::string payload;
    };

    std::vector<Entry> events;
    bool more = false;
};

/// A page ends early where its events would not fit an API message.
[[nodiscard]] EventPage listEvents(const Paths& paths, const EventFilter& filter);

struct ActivityBucket {
    TimePoint start;
    std::int64_t events = 0;
    std::int64_t violations = 0;
};

/// Oldest first. Buckets start at multiples of `width`, and the last holds `now`.
[[nodiscard]] std::vector<ActivityBucket> countActivity(const Paths& paths,
                                                        const std::string& sandbox, TimePoint now,
                                                        Duration width, std::int64_t count);

} // namespace cordon
