#include "engine/audit/UsageTotals.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Snapshot.h"
#include "engine/base/Json.h"

#include <array>

namespace cordon {
namespace {

constexpr std::array countNames{"input_tokens", "cache_read_tokens", "cache_write_tokens",
                                "output_tokens"};
/// So that no warden can overflow a sum.
constexpr std::uint64_t maxCount = 4'000'000'000;
constexpr std::size_t maxRows = 10'000;

struct Total {
    std::array<std::optional<std::uint64_t>, countNames.size()> counts;
    std::uint64_t tokens = 0;
    std::uint64_t calls = 0;
    std::uint64_t incompleteCalls = 0;

    void add(const Json& params)
    {
        ++calls;
        incompleteCalls += params.contains("complete") && params["complete"] == true ? 0U : 1U;
        for (std::size_t part = 0; part < counts.size(); ++part) {
            const auto found = params.find(countNames[part]);
            if (found == params.end() || !found->is_number_unsigned())
                continue;
            const std::uint64_t count = std::min(found->get<std::uint64_t>(), maxCount);
            counts[part] = counts[part].value_or(0) + count;
            tokens += count;
        }
    }
};

/// By day, then by the sandbox's name.
using Totals = std::map<std::pair<std::string, std::string>, Total>;

Totals addUp(const LogSource& log, const std::string& sandbox, TimePoint since)
{
    Totals totals;
    Snapshot{log}.forEach(
        {.sandbox = sandbox, .actions = {"model.usage"}, .since = since},
        [&totals](const Logged& event) {
            totals[{formatTime(event.leaf.time).substr(0, 10), event.leaf.sandboxName}].add(
                event.json().at("input_params"));
            return true;
        });
    return totals;
}

Json listUsage(const LogSource& log, const std::string& sandbox)
{
    Totals totals = addUp(log, sandbox, {});
    const bool more = totals.size() > maxRows;
    while (totals.size() > maxRows)
        totals.erase(totals.begin());
    Json rows = Json::array();
    for (const auto& [key, total] : totals) {
        Json row{{"day", key.first},
                 {"sandbox", key.second},
                 {"calls", total.calls},
                 {"incomplete_calls", total.incompleteCalls},
                 {"total_tokens", total.tokens}};
        for (std::size_t part = 0; part < countNames.size(); ++part)
            row[countNames[part]] = total.counts[part] ? Json(*total.counts[part]) : Json{};
        rows.push_back(std::move(row));
    }
    return {{"usage", std::move(rows)}, {"more", more}};
}

} // namespace

std::uint64_t tokensOf(const Logged& usage)
{
    Total total;
    total.add(usage.json().at("input_params"));
    return total.tokens;
}

void addUsageMethods(ApiServer& server, Worker& worker, AuditLog& log)
{
    server.add("usage.list", Role::Observer, [&worker, &log](const Call& call) {
        const Json named = call.params().contains("sandbox") ? call.params()["sandbox"] : Json{};
        const std::string sandbox = named.is_string() ? named.get<std::string>() : "";
        if (!named.is_null() && sandbox.empty())
            throw Error{ErrorCode::InvalidInput, "sandbox must be text, and not empty"};
        log.whenSettled([&worker, source = log.source(), call, sandbox] {
            call.replyFrom(worker, [source, sandbox] { return listUsage(source, sandbox); });
        });
    });
}

void tellTodaysUsage(const Call& call, Worker& worker, AuditLog& log, const std::string& sandbox)
{
    const TimePoint today = std::chrono::floor<std::chrono::days>(log.now());
    log.whenCommitted([&worker, source = log.source(), call, sandbox, today] {
        call.replyFrom(worker, [source, sandbox, today] {
            std::uint64_t tokens = 0;
            for (const auto& entry : addUp(source, sandbox, today))
                tokens += entry.second.tokens;
            return Json{{"tokens", tokens}};
        });
    });
}

} // namespace cordon
