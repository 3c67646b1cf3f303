#include "engine/telemetry/ServiceLevels.h"

#include "engine/base/OrNull.h"
#include "engine/policy/Field.h"
#include "engine/settings/Settings.h"

#include <algorithm>
#include <cmath>

namespace cordon {
namespace {

constexpr std::size_t maxSamples = 10'000;

double inSeconds(Duration time)
{
    return std::chrono::duration<double>{time}.count();
}

Json levelOf(const char* name, const char* unit, std::optional<double> value, double threshold,
             Duration window)
{
    const bool isFloor = std::string_view{unit} == "percent";
    return {{"name", name},
            {"unit", unit},
            {"value", orNull(value)},
            {"threshold", threshold},
            {"window_ms", window.count()},
            {"met", !value || (isFloor ? *value >= threshold : *value <= threshold)}};
}

void forgetQuiet(std::map<std::string, Window>& counts, TimePoint now)
{
    for (auto entry = counts.begin(); entry != counts.end();)
        entry = entry->second.sum(now) > 0 ? std::next(entry) : counts.erase(entry);
}

} // namespace

LevelTargets LevelTargets::read(const Field* table)
{
    LevelTargets targets;
    if (table == nullptr)
        return targets;
    for (const auto& [key, field] : membersOf(*table, {"success_rate", "spawn", "approval_wait"})) {
        if (key != "success_rate") {
            (key == "spawn" ? targets.spawn : targets.approvalWait) = field.time();
            continue;
        }
        targets.successPercent = field.node->value<double>().value_or(-1);
        if (std::isnan(targets.successPercent) || targets.successPercent <= 1
            || targets.successPercent > 100)
            field.fail("expected a percentage above 1, without quotes, such as 95");
    }
    return targets;
}

void ServiceLevels::Samples::add(TimePoint now, double seconds)
{
    m_samples.emplace_back(now, seconds);
    if (m_samples.size() > maxSamples)
        m_samples.pop_front();
}

std::optional<double> ServiceLevels::Samples::percentile(TimePoint since) const
{
    std::vector<double> values;
    for (const auto& [time, seconds] : m_samples) {
        if (time >= since)
            values.push_back(seconds);
    }
    if (values.empty())
        return std::nullopt;
    const auto rank = values.begin() + (std::ssize(values) * latencyPercentile + 99) / 100 - 1;
    std::ranges::nth_element(values, rank);
    return *rank;
}

void ServiceLevels::setRules(const AlertRules& rules)
{
    const auto keepsWindow = [&](AlertKind kind) {
        return rules.at(static_cast<std::size_t>(kind)).window == ruleOf(kind).window;
    };
    if (!keepsWindow(AlertKind::ViolationSpike))
        m_violations.clear();
    if (!keepsWindow(AlertKind::TokenUse))
        m_tokens.clear();
    m_rules = rules;
}

void ServiceLevels::take(const Logged& event, const Reading& reading, TimePoint now)
{
    const Leaf& leaf = event.leaf;
    const auto count = [&](Counts& counts, AlertKind kind, double amount) {
        counts.try_emplace(leaf.sandboxName, ruleOf(kind).window).first->second.add(now, amount);
    };
    m_commit.add(now, inSeconds(now - leaf.time));
    if (reading.latencySeconds && (reading.kind == "connect" || reading.kind == "request"))
        m_latency.add(now, *reading.latencySeconds);
    if (reading.spawnSeconds)
        m_spawn.add(now, *reading.spawnSeconds);
    // A refusal is a gate at work, and has a level of its own.
    if (!reading.kind.empty() && leaf.result != "denied")
        (leaf.result == "success" ? m_succeeded : m_failed).add(now, 1);
    if (!leaf.violation.empty())
        count(m_violations, AlertKind::ViolationSpike, 1);
    if (reading.allTokens() > 0)
        count(m_tokens, AlertKind::TokenUse, reading.allTokens());
    if (leaf.action == "sandbox.remove") {
        forgetQuiet(m_violations, now);
        forgetQuiet(m_tokens, now);
    }
}

void ServiceLevels::takeApprovalWait(Duration wait, TimePoint now)
{
    m_approvalWait.add(now, inSeconds(wait));
}

Json ServiceLevels::worstOf(const char* name, Counts& counts, AlertKind kind, TimePoint now) const
{
    std::pair<double, std::string> worst;
    for (auto& [sandbox, window] : counts) {
        if (window.sum(now) > worst.first)
            worst = {window.sum(now), sandbox};
    }
    Json level = levelOf(name, "count", worst.first, ruleOf(kind).above, ruleOf(kind).window);
    level["sandbox"] = orNull(worst.second);
    return level;
}

Json ServiceLevels::describe(TimePoint now, Duration lag)
{
    const AlertRule& latency = ruleOf(AlertKind::Latency);
    const double tried = m_succeeded.sum(now) + m_failed.sum(now);
    const auto rate = tried > 0 ? std::optional{100 * m_succeeded.sum(now) / tried} : std::nullopt;
    return Json::array(
        {levelOf("latency", "seconds", m_latency.percentile(now - latency.window), latency.above,
                 latency.window),
         levelOf("success_rate", "percent", rate, m_targets.successPercent, shortSpan),
         levelOf("spawn", "seconds", m_spawn.percentile(now - longSpan), inSeconds(m_targets.spawn),
                 longSpan),
         worstOf("violations", m_violations, AlertKind::ViolationSpike, now),
         levelOf("approval_wait", "seconds", m_approvalWait.percentile(now - longSpan),
                 inSeconds(m_targets.approvalWait), longSpan),
         levelOf("audit_lag", "seconds",
                 std::max(inSeconds(lag), m_commit.percentile(now - shortSpan).value_or(0)),
                 ruleOf(AlertKind::AuditLag).above, shortSpan),
         worstOf("tokens", m_tokens, AlertKind::TokenUse, now)});
}

} // namespace cordon
