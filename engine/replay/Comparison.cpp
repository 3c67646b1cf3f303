#include "engine/replay/Comparison.h"

#include "engine/base/OrNull.h"
#include "engine/base/Text.h"
#include "engine/base/Utf8.h"

#include <array>

namespace cordon {
namespace {

/// With the rows of every kind, a result still fits a message.
constexpr std::size_t maxTextBytes = 250;

constexpr auto doubts = std::to_array<std::pair<const char*, const char*>>({
    {"erased", "erased events"},
    {"pruned", "the run's start, which retention has removed"},
    {"redacted", "events whose target was redacted"},
    {"incomplete", "events that lack something that the gate saw"},
    {"uninspected", "connections whose contents were not inspected"},
    {"scanned", "findings of scans, whose text is not in the log"},
    {"other_refusal", "refusals for another cause, such as a scan, a secret or a limit"},
    {"ssh", "uses of the host's SSH keys for git"},
});

std::string shown(const std::string& text)
{
    return fitted(printable(text), maxTextBytes);
}

} // namespace

void Comparison::compare(const Facts& event, const std::string& kind, const std::string& target,
                         Verdict was, const Ruling& would)
{
    ++m_judged;
    if (was == would.verdict)
        return;
    ++m_different;
    Row row{.kind = kind,
            .target = shown(target),
            .answer = was == Verdict::Ask && wasAsked(event) ? event.approval : "",
            .was = was,
            .would = {would.verdict, shown(would.reason), shown(would.rule)},
            .firstSeq = event.leaf.seq};
    const std::string key = join({row.target, row.answer, std::string{nameOf(was)},
                                  std::string{nameOf(would.verdict)}, row.would.reason},
                                 "\n");
    auto& places = m_places[kind];
    if (!places.contains(key) && places.size() == maxRowsOfAKind) {
        ++m_unlisted;
        return;
    }
    const auto [place, isNew] = places.emplace(key, m_rows.size());
    if (isNew)
        m_rows.push_back(std::move(row));
    ++m_rows[place->second].count;
}

void Comparison::compareRefusal(Verdict would)
{
    ++(would == Verdict::Deny ? m_judged : m_doubts[Doubt::OtherRefusal]);
}

Json Comparison::json() const
{
    Json differences = Json::array();
    for (const Row& row : m_rows) {
        differences.push_back({{"kind", row.kind},
                               {"target", row.target},
                               {"was", nameOf(row.was)},
                               {"answer", orNull(row.answer)},
                               {"would", nameOf(row.would.verdict)},
                               {"reason", row.would.reason},
                               {"rule", orNull(row.would.rule)},
                               {"count", row.count},
                               {"first_seq", row.firstSeq}});
    }
    Json unjudged = Json::array();
    for (const auto& [doubt, count] : m_doubts) {
        const auto [cause, words] = doubts.at(static_cast<std::size_t>(doubt));
        unjudged.push_back({{"cause", cause}, {"what", words}, {"count", count}});
    }
    return {{"judged", m_judged},
            {"different", m_different},
            {"unlisted", m_unlisted},
            {"whole", !m_doubts.contains(Doubt::Erased) && !m_doubts.contains(Doubt::Pruned)},
            {"differences", std::move(differences)},
            {"unjudged", std::move(unjudged)}};
}

bool wasAsked(const Facts& event)
{
    return event.approval != "not_required";
}

std::optional<Verdict> recordedVerdict(const Facts& event)
{
    const std::string rule = event.text("rule");
    for (const Verdict verdict : {Verdict::Deny, Verdict::Ask, Verdict::Allow}) {
        if (rule.starts_with(std::string{nameOf(verdict)} + ' '))
            return verdict;
    }
    return std::nullopt;
}

std::string recordedPattern(const Facts& event)
{
    const std::string rule = event.text("rule");
    const std::size_t start = rule.find(' ') + 1;
    if (rule.compare(start, 1, "\"") == 0)
        return rule.substr(start + 1, rule.rfind("\" (") - start - 1);
    return rule.substr(start, rule.find(" (") - start);
}

bool isRedacted(std::string_view text)
{
    return text.find("REDACTED") != std::string_view::npos
           || text.find("[redacted:") != std::string_view::npos;
}

} // namespace cordon
