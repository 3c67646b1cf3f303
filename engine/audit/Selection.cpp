#include "engine/audit/Selection.h"

// Finding the first events of any filter takes a few seeks, however long the log.
//
// An event's *kind* is its action, source, result and violation. There are few kinds, and each
// index lists the events of one kind in order. So a filter picks its kinds, and merges their lists.
//
// Time rises with `seq`, except where the clock was put back, and `rewinds` names those places. So
// a period is one range of numbers in each stretch between them, and bisection finds it.

#include <algorithm>
#include <queue>
#include <ranges>

namespace cordon {
namespace {

using Visit = std::function<bool(std::int64_t)>;

constexpr std::int64_t firstBatch = 8;
constexpr std::int64_t maxBatch = 512;

/// The first number of a stretch whose time is `time` or later; past its end if there is none.
std::int64_t firstFrom(Database& database, SeqRange stretch, TimePoint time)
{
    const auto numbers = std::views::iota(stretch.first, stretch.last + 1);
    const auto found = std::ranges::partition_point(numbers, [&](std::int64_t seq) {
        return database.run("SELECT time FROM events WHERE seq = ?", seq)
               < time.time_since_epoch().count();
    });
    return found == numbers.end() ? stretch.last + 1 : *found;
}

std::vector<SeqRange> rangesOf(Database& database, const EventFilter& filter, SeqRange held)
{
    if (filter.after >= held.last || filter.before <= held.first)
        return {};
    held = {std::max(held.first, filter.after + 1), std::min(held.last, filter.before - 1)};
    if (held.first > held.last)
        return {};
    std::vector<SeqRange> ranges{held};
    if (!filter.since && !filter.until)
        return ranges;
    for (Query rewinds =
             database.query("SELECT seq FROM rewinds WHERE seq > ? AND seq <= ? ORDER BY seq",
                            held.first, held.last);
         rewinds.next();) {
        ranges.back().last = rewinds.number(0) - 1;
        ranges.push_back({rewinds.number(0), held.last});
    }
    for (SeqRange& range : ranges) {
        if (filter.since)
            range.first = firstFrom(database, range, *filter.since);
        if (filter.until)
            range.last = firstFrom(database, range, *filter.until) - 1;
    }
    std::erase_if(ranges, [](SeqRange range) { return range.first > range.last; });
    if (filter.newestFirst)
        std::ranges::reverse(ranges);
    return ranges;
}

struct Kind {
    std::string action;
    std::string source;
    std::string result;
    std::string violation;

    [[nodiscard]] bool meets(const EventFilter& filter) const
    {
        const auto names = [this](const std::string& wanted) {
            return action == wanted || action.starts_with(wanted + '.');
        };
        return (filter.actions.empty() || std::ranges::any_of(filter.actions, names))
               && (filter.source.empty() || source == filter.source)
               && (filter.result.empty() || result == filter.result)
               && (!filter.violationsOnly || !violation.empty());
    }
};

/// The index for a filter's sandbox or project, and the condition on it, with one parameter.
struct Scope {
    Scope(Database& database, const EventFilter& filter)
        : value{filter.sandbox.empty() ? filter.project : filter.sandbox}
    {
        std::string column = "project";
        if (!filter.sandbox.empty()) {
            const bool isId =
                database.run("SELECT 1 FROM events WHERE sandbox_id = ? LIMIT 1", value) != 0;
            column = isId ? "sandbox_id" : "sandbox_name";
        }
        from = value.empty()
                   ? " FROM events INDEXED BY kinds WHERE ? = ''"
                   : " FROM events INDEXED BY kinds_by_" + column + " WHERE " + column + " = ?";
    }

    std::string value;
    std::string from;
};

std::vector<Kind> kindsOf(Database& database, const Scope& scope, const EventFilter& filter)
{
    const std::string columns = "action, source, result, violation";
    // Given `>`, SQLite would walk through every event of the last kind.
    const std::string next = "SELECT " + columns + scope.from + " AND (" + columns
                             + ") >= (?, ?, ?, ?) ORDER BY " + columns + " LIMIT 1";
    std::vector<Kind> kinds;
    for (Kind least;; least.violation += '\x01') {
        Query row = database.query(next, scope.value, least.action, least.source, least.result,
                                   least.violation);
        if (!row.next())
            return kinds;
        least = {row.bytes(0), row.bytes(1), row.bytes(2), row.bytes(3)};
        if (least.meets(filter))
            kinds.push_back(least);
    }
}

/// The lists of several kinds, as one.
class Merge {
public:
    Merge(Database& database, const EventFilter& filter)
        : m_database{database}, m_scope{database, filter}, m_backwards{filter.newestFirst},
          m_kinds{kindsOf(database, m_scope, filter)},
          m_statement{"SELECT seq" + m_scope.from + ofKindInRange + " ORDER BY seq"
                      + (m_backwards ? " DESC" : "")}
    {
    }

    bool walk(SeqRange range, const Visit& visit)
    {
        std::vector<List> lists;
        lists.reserve(m_kinds.size());
        for (const Kind& kind : m_kinds)
            lists.push_back({&kind, range});
        const auto comesLater = [this](const List* one, const List* other) {
            return (one->fetched.front() > other->fetched.front()) != m_backwards;
        };
        std::priority_queue<List*, std::vector<List*>, decltype(comesLater)> heads{comesLater};
        for (List& list : lists) {
            if (fill(list))
                heads.push(&list);
        }
        while (!heads.empty()) {
            List& list = *heads.top();
            heads.pop();
            if (!visit(list.fetched.front()))
                return false;
            list.fetched.pop();
            if (fill(list))
                heads.push(&list);
        }
        return true;
    }

    std::int64_t count(SeqRange range)
    {
        const std::string statement = "SELECT count(*)" + m_scope.from + ofKindInRange;
        std::int64_t events = 0;
        for (const Kind& kind : m_kinds) {
            events += m_database.run(statement, m_scope.value, kind.action, kind.source,
                                     kind.result, kind.violation, range.first, range.last);
        }
        return events;
    }

private:
    static constexpr auto ofKindInRange =
        " AND action = ? AND source = ? AND result = ? AND violation = ? AND seq BETWEEN ? AND ?";

    struct List {
        const Kind* kind;
        SeqRange rest;
        std::queue<std::int64_t> fetched;
        std::int64_t batch = firstBatch;
    };

    /// False at the list's end.
    bool fill(List& list)
    {
        if (!list.fetched.empty())
            return true;
        const Kind& kind = *list.kind;
        Query rows = m_database.query(m_statement, m_scope.value, kind.action, kind.source,
                                      kind.result, kind.violation, list.rest.first, list.rest.last);
        while (std::ssize(list.fetched) < list.batch && rows.next())
            list.fetched.push(rows.number(0));
        if (list.fetched.empty())
            return false;
        if (m_backwards)
            list.rest.last = list.fetched.back() - 1;
        else
            list.rest.first = list.fetched.back() + 1;
        list.batch = std::min(list.batch * 2, maxBatch);
        return true;
    }

    Database& m_database;
    Scope m_scope;
    bool m_backwards;
    std::vector<Kind> m_kinds;
    std::string m_statement;
};

bool needsIndex(const EventFilter& filter)
{
    return !filter.sandbox.empty() || !filter.project.empty() || !filter.source.empty()
           || !filter.actions.empty() || !filter.result.empty() || filter.violationsOnly;
}

bool walkAll(SeqRange range, bool backwards, const Visit& visit)
{
    const auto numbers = std::views::iota(range.first, range.last + 1);
    return backwards ? std::ranges::all_of(numbers | std::views::reverse, visit)
                     : std::ranges::all_of(numbers, visit);
}

} // namespace

void selectEvents(Database& database, const EventFilter& filter, SeqRange held, const Visit& visit)
{
    std::optional<Merge> merge;
    if (needsIndex(filter))
        merge.emplace(database, filter);
    const bool checksProject = !filter.sandbox.empty() && !filter.project.empty();
    const Visit visitInProject = [&](std::int64_t seq) {
        return database.run("SELECT project = ? FROM events WHERE seq = ?", filter.project, seq)
                   == 0
               || visit(seq);
    };
    for (const SeqRange range : rangesOf(database, filter, held)) {
        if (!(merge ? merge->walk(range, checksProject ? visitInProject : visit)
                    : walkAll(range, filter.newestFirst, visit)))
            return;
    }
}

std::vector<std::int64_t> countEvents(Database& database, EventFilter filter, SeqRange held,
                                      const std::vector<TimePoint>& edges)
{
    filter.since = edges.front();
    filter.until = edges.back();
    std::optional<Merge> merge;
    if (needsIndex(filter))
        merge.emplace(database, filter);
    const auto count = [&](SeqRange range) {
        if (filter.sandbox.empty() || filter.project.empty())
            return merge ? merge->count(range) : range.last - range.first + 1;
        std::int64_t events = 0; // No index has both.
        selectEvents(database, filter, range, [&events](std::int64_t) { return ++events != 0; });
        return events;
    };
    std::vector<std::int64_t> counts(edges.size() - 1);
    for (SeqRange rest : rangesOf(database, filter, held)) {
        for (std::size_t at = 0; at < counts.size() && rest.first <= rest.last; ++at) {
            const std::int64_t next = firstFrom(database, rest, edges[at + 1]);
            counts[at] += next > rest.first ? count({rest.first, next - 1}) : 0;
            rest.first = next;
        }
    }
    return counts;
}

} // namespace cordon
