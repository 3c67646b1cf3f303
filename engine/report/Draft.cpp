#include "engine/report/Draft.h"

#include "engine/base/Text.h"
#include "engine/base/Utf8.h"

#include <algorithm>

namespace cordon::report {
namespace {

// So that a row always fits on a page.
constexpr std::size_t maxNameBytes = 80;
constexpr std::size_t maxCodeBytes = 360;
constexpr std::size_t maxBars = 8;

/// Leaves out the middle, since a path's end matters as much as its start.
std::string shown(const std::string& logged, std::size_t maxBytes)
{
    std::string text = printable(logged);
    if (text.size() <= maxBytes)
        return text;
    return text.substr(0, startOfCharacter(text, maxBytes / 2)) + "[…]"
           + text.substr(startOfCharacter(text, text.size() - maxBytes / 2));
}

} // namespace

Text name(const std::string& logged, Style style)
{
    return {logged.empty() ? "–" : shown(logged, maxNameBytes), style,
            style == Style::Small ? Tone::Muted : Tone::Plain};
}

Text code(const std::string& logged)
{
    return {shown(logged, maxCodeBytes), Style::Code};
}

Text small(std::string text)
{
    return {std::move(text), Style::Small, Tone::Muted};
}

Text status(Tone tone, const std::string& word)
{
    return {std::string{markOf(tone)} + "\u00A0" + word, Style::Strong, tone};
}

Cell cell(Text line)
{
    return {{std::move(line)}};
}

Cell cell(Text line, Text below)
{
    Cell both = cell(std::move(line));
    if (!below.text.empty())
        both.lines.push_back(std::move(below));
    return both;
}

std::int64_t countIn(const Summary::Counts& counts, const std::string& key)
{
    const auto found = counts.find(key);
    return found == counts.end() ? 0 : found->second;
}

void Draft::say(std::vector<std::string> sentences)
{
    std::erase(sentences, "");
    if (!sentences.empty())
        add(Text{join(sentences, " ")});
}

std::string Draft::ifAny(const std::string& key, std::int64_t count) const
{
    // Looked up even so, so that every report shows that a language has it.
    std::string sentence = words.counted(key, count);
    return count == 0 ? "" : sentence;
}

void Draft::noticeIfAny(const std::string& key, std::int64_t count, Tone tone)
{
    if (std::string sentence = ifAny(key, count); !sentence.empty())
        add(Notice{std::move(sentence), tone});
}

Table Draft::table(std::vector<Column> columns) const
{
    for (Column& column : columns)
        column.title = words("column." + column.title);
    return {std::move(columns)};
}

void Draft::addBars(const std::string& titleKey, const std::vector<Bar>& bars, Tone tone)
{
    std::vector<Bar> ranked = bars;
    std::erase_if(ranked, [](const Bar& bar) { return bar.amount == 0; });
    std::ranges::stable_sort(ranked, std::greater{}, &Bar::amount);
    ranked.resize(std::min(ranked.size(), maxBars));
    if (ranked.size() < 2)
        return;
    Table chart{{{"", 36}, {"", 50}, {"", 14, true}}};
    for (const Bar& bar : ranked) {
        const double share =
            static_cast<double>(bar.amount) / static_cast<double>(ranked.front().amount);
        chart.rows.push_back(
            {cell(bar.label), {.bar = std::max(share, 0.004), .barTone = tone}, cell({bar.shown})});
    }
    subheading(titleKey);
    add(std::move(chart));
}

std::string Draft::countOf(std::int64_t count, bool atLeast) const
{
    return words.number(count) + (atLeast ? "+" : "");
}

Cell Draft::when(TimePoint time) const
{
    return cell({words.time(time, "short_date")}, small(words.time(time, "second")));
}

Text Draft::term(const std::string& group, const std::string& value) const
{
    for (const std::string& key : {value, value.substr(0, value.find('.'))}) {
        if (words.has(group + '.' + key))
            return {words(group + '.' + key)};
    }
    return name(value);
}

} // namespace cordon::report
