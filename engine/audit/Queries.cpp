#include "engine/audit/Queries.h"

#include "engine/audit/Store.h"

namespace cordon {
namespace {

constexpr std::size_t maxPageBytes = 3 << 20;

std::string listStatement(const Selection& selection, const EventFilter& filter)
{
    // Violations are rare, so their index is the shorter way even within one sandbox.
    const std::string index = filter.violationsOnly ? "INDEXED BY events_violations " : "";
    return "SELECT seq, payload FROM events " + index + "LEFT JOIN payloads USING (seq) WHERE "
           + selection.condition + " AND seq > ? AND seq < ?"
           + (filter.action.empty() ? " AND '' = ?" : " AND action = ?")
           + (filter.violationsOnly ? " AND violation <> ''" : "") + " ORDER BY seq"
           + (filter.newestFirst ? " DESC" : "");
}

} // namespace

EventPage listEvents(const Paths& paths, const EventFilter& filter)
{
    Database database = openLogSnapshot(paths);
    const Selection selection{database, filter.sandbox};
    Query rows = database.query(listStatement(selection, filter), selection.value, filter.after,
                                filter.before, filter.action);
    EventPage page;
    std::size_t bytes = 0;
    while (!page.more && rows.next()) {
        std::string payload = rows.bytes(1);
        bytes += payload.size();
        page.more =
            page.events.size() == filter.limit || (bytes > maxPageBytes && !page.events.empty());
        if (!page.more)
            page.events.push_back({rows.number(0), std::move(payload)});
    }
    return page;
}

std::vector<ActivityBucket> countActivity(const Paths& paths, const std::string& sandbox,
                                          TimePoint now, Duration width, std::int64_t count)
{
    const Duration end = (now.time_since_epoch() / width + 1) * width;
    const Duration start = end - count * width;
    std::vector<ActivityBucket> buckets;
    for (Duration time = start; time < end; time += width)
        buckets.push_back({TimePoint{time}});

    Database database = openLogSnapshot(paths);
    const Selection selection{database, sandbox};
    Query rows = database.query("SELECT time, violation <> '' FROM events INDEXED BY events_time"
                                " WHERE time >= ? AND time < ? AND "
                                    + selection.condition,
                                start.count(), end.count(), selection.value);
    while (rows.next()) {
        ActivityBucket& bucket =
            buckets.at(static_cast<std::size_t>((Duration{rows.number(0)} - start) / width));
        ++bucket.events;
        bucket.violations += rows.number(1);
    }
    return buckets;
}

} // namespace cordon
