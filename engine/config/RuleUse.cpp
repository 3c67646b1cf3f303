#include "engine/config/RuleUse.h"

#include "engine/audit/AuditLog.h"
#include "engine/audit/Logged.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

#include <spdlog/spdlog.h>

namespace cordon {
namespace {

constexpr int ruleUseVersion = 1;
constexpr std::size_t maxRulesHeld = 20'000;
constexpr std::chrono::minutes savingDelay{1};

std::string hashOfRule(std::string_view table, std::string rule)
{
    // "allow a.test (policy.toml:4)" loses its ":4)".
    const std::size_t colon = rule.find_last_not_of("0123456789)");
    if (rule.ends_with(')') && colon != std::string::npos && rule[colon] == ':')
        rule.resize(colon);
    return toHex(sha256(std::string{table} + '\n' + rule).substr(0, 12));
}

/// Empty unless `text` has both.
std::string textBetween(const std::string& text, std::string_view start, std::string_view end)
{
    const std::size_t found = text.find(start);
    const std::size_t last = text.rfind(end);
    if (found == std::string::npos || last == std::string::npos || last < found + start.size())
        return {};
    return text.substr(found + start.size(), last - found - start.size());
}

/// The table and the text of the rule that decided an event. The text is empty if none did.
std::pair<std::string_view, std::string> ruleBehind(const Logged& event)
{
    static const std::map<std::string, std::string_view> tables{{"network.connect", "network"},
                                                                {"http.request", "requests"},
                                                                {"mcp.call", "mcp"},
                                                                {"process.exec", "commands"}};
    if (!event.leaf.violation.empty()) {
        const std::string output = event.json().at("result").value("output", "");
        if (std::string rule = textBetween(output, "the policy never allows ", ". If");
            !rule.empty())
            return {"actions", std::move(rule)};
        if (output.starts_with("the path is "))
            return {"files", textBetween(output, " (", ")")};
    }
    const auto table = tables.find(event.leaf.action);
    if (table == tables.end() || event.payload.find(R"("rule":")") == std::string::npos)
        return {};
    const Json rule = event.json().at("input_params").value("rule", Json{});
    return {table->second, rule.is_string() ? rule.get<std::string>() : ""};
}

void storeUses(const Path& file, const LastUses& uses)
try {
    Json times = Json::object();
    for (const auto& [hash, time] : uses.times)
        times[hash] = formatTime(time);
    writeStoredJson(file, ruleUseVersion, {{"last_used", times}});
} catch (const std::exception& error) {
    spdlog::warn("cannot note when rules were used: {}", error.what());
}

} // namespace

void LastUses::note(std::string_view table, std::string rule, TimePoint time)
{
    times[hashOfRule(table, std::move(rule))] = time;
    if (times.size() <= maxRulesHeld)
        return;
    // The older half goes at once, so that a flood of new rules costs little.
    std::vector<std::pair<TimePoint, std::string>> byAge;
    byAge.reserve(times.size());
    for (const auto& [hash, used] : times)
        byAge.emplace_back(used, hash);
    std::ranges::sort(byAge);
    for (std::size_t at = 0; at < maxRulesHeld / 2; ++at)
        times.erase(byAge[at].second);
}

std::optional<TimePoint> LastUses::find(std::string_view table, std::string rule) const
{
    const auto found = times.find(hashOfRule(table, std::move(rule)));
    return found == times.end() ? std::nullopt : std::optional{found->second};
}

RuleUse::RuleUse(Loop& loop, Worker& worker, AuditLog& log, const Paths& paths)
    : m_worker{worker}, m_file{paths.data / "rule-use.json"}, m_saving{loop}
{
    try {
        if (std::filesystem::exists(m_file)) {
            const Json stored = readStoredJson(m_file, ruleUseVersion);
            for (const auto& entry : stored.at("last_used").items())
                m_uses.times[entry.key()] = parseTime(entry.value().get<std::string>());
        }
    } catch (const std::exception& error) {
        spdlog::warn("cannot read when rules were used: {}", error.what());
        m_file.clear();
    }
    log.onEvent(m_lifetime.guard([this](const Logged& event) { take(event); }));
}

RuleUse::~RuleUse()
{
    if (m_saving.active())
        storeUses(m_file, m_uses);
}

void RuleUse::take(const Logged& event)
{
    auto [table, rule] = ruleBehind(event);
    if (rule.empty())
        return;
    m_uses.note(table, std::move(rule), event.leaf.time);
    if (m_file.empty() || m_saving.active())
        return;
    m_saving.start(savingDelay, [this] {
        m_worker.run([file = m_file, uses = m_uses] { storeUses(file, uses); },
                     [](const Error*) {});
    });
}

} // namespace cordon
