#include "engine/audit/Activity.h"

#include "engine/audit/AuditApi.h"
#include "engine/audit/Selection.h"
#include "engine/audit/UsageTotals.h"
#include "engine/base/Json.h"

namespace cordon {
namespace {

constexpr std::int64_t maxBuckets = 1000;
constexpr std::int64_t maxBucketSeconds = 366 * 24 * 3600;

} // namespace

Json countActivity(const AuditRequest& request)
{
    const Duration width =
        std::chrono::seconds{request.number("bucket_seconds", 60, 1, maxBucketSeconds)};
    const std::int64_t count = request.number("buckets", 60, 1, maxBuckets);
    EventFilter filter = request.filter();
    const TimePoint last = filter.until ? *filter.until - Duration{1} : request.now;
    const TimePoint start =
        TimePoint{(last.time_since_epoch() / width + 1) * width} - count * width;
    std::vector<TimePoint> edges;
    for (std::int64_t edge = 0; edge <= count; ++edge)
        edges.push_back(start + edge * width);

    Snapshot log{request.log};
    const SeqRange held{log.pruned() + 1, log.head().size};
    const std::vector<std::int64_t> events = countEvents(log.database(), filter, held, edges);
    filter.violationsOnly = true;
    const std::vector<std::int64_t> violations = countEvents(log.database(), filter, held, edges);
    Json buckets = Json::array();
    for (std::size_t at = 0; at < events.size(); ++at)
        buckets.push_back({{"start", formatTime(edges[at])},
                           {"events", events[at]},
                           {"violations", violations[at]}});

    if (request.flag("tokens")) {
        std::vector<std::uint64_t> tokens(events.size());
        log.forEach({.sandbox = filter.sandbox,
                     .project = filter.project,
                     .actions = {"model.usage"},
                     .since = start,
                     .until = edges.back()},
                    [&](const Logged& event) {
                        tokens.at(static_cast<std::size_t>((event.leaf.time - start) / width)) +=
                            tokensOf(event);
                        return true;
                    });
        for (std::size_t at = 0; at < tokens.size(); ++at)
            buckets[at]["tokens"] = tokens[at];
    }
    const auto oldest = log.leaf(held.first);
    return {{"buckets", std::move(buckets)},
            {"head", held.last},
            {"oldest_at", oldest ? Json(formatTime(oldest->time)) : Json{}}};
}

} // namespace cordon
