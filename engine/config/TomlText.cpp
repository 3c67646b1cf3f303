#include "engine/config/TomlText.h"

#include "engine/base/Utf8.h"
#include "engine/policy/Field.h"

#include <algorithm>
#include <ranges>

namespace cordon {
namespace {

constexpr std::size_t nowhere = std::string::npos;

std::size_t startOfLine(const std::string& text, std::size_t offset)
{
    const std::size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
    return start == 0 && text.starts_with(byteOrderMark) ? byteOrderMark.size() : start;
}

std::size_t endOfLine(const std::string& text, std::size_t offset)
{
    return std::min(text.find_first_of("\r\n", offset), text.size());
}

std::size_t pastBlanks(const std::string& text, std::size_t offset)
{
    return std::min(text.find_first_not_of(" \t", offset), text.size());
}

/// With the blanks that follow, and with its line if nothing else is on it.
void cutOut(std::string& text, std::size_t begin, std::size_t end)
{
    text.erase(begin, pastBlanks(text, end) - begin);
    const std::size_t line = startOfLine(text, begin);
    if (pastBlanks(text, line) == endOfLine(text, line))
        text.erase(line, std::min(text.find('\n', line), text.size()) + 1 - line);
}

bool isSection(const toml::node& node)
{
    const toml::node& first = node.is_array_of_tables() ? node.as_array()->front() : node;
    return first.is_table() && !first.as_table()->is_inline();
}

} // namespace

TomlText::TomlText(std::string text, const std::string& file)
    : m_text{std::move(text)}, m_root{parseDocument(m_text, file)},
      m_newline{m_text.find("\r\n") == nowhere ? "\n" : "\r\n"},
      m_lineStarts{startOfLine(m_text, 0)}
{
    for (std::size_t at = m_text.find('\n'); at != nowhere; at = m_text.find('\n', at + 1))
        m_lineStarts.push_back(at + 1);
}

std::size_t TomlText::offsetOf(toml::source_position position) const
{
    std::size_t offset =
        m_lineStarts[std::clamp<std::size_t>(position.line, 1, m_lineStarts.size()) - 1];
    // Columns count code points.
    for (auto column = position.column; column > 1 && offset < m_text.size(); --column) {
        while ((m_text[++offset] & 0xc0) == 0x80) {
        }
    }
    return offset;
}

TomlText::Span TomlText::spanOf(const toml::source_region& region) const
{
    return {offsetOf(region.begin), offsetOf(region.end)};
}

std::vector<TomlText::Span> TomlText::assignmentsOf(const toml::table& table) const
{
    std::vector<Span> spans;
    for (const auto& [key, value] : table) {
        if (!isSection(value))
            spans.push_back({offsetOf(key.source().begin), offsetOf(value.source().end)});
    }
    std::ranges::sort(spans, {}, &Span::begin);
    return spans;
}

std::size_t TomlText::commaAfter(std::size_t offset) const
{
    while ((offset = m_text.find_first_not_of(" \t\r\n", offset)) != nowhere
           && m_text[offset] == '#')
        offset = endOfLine(m_text, offset);
    return offset != nowhere && m_text[offset] == ',' ? offset : nowhere;
}

bool TomlText::holdsComment(Span span) const
{
    return m_text.find('\n', span.begin) < span.end && m_text.find('#', span.begin) < span.end;
}

std::string TomlText::spliced(Span span, const std::string& with) const
{
    return m_text.substr(0, span.begin) + with + m_text.substr(span.end);
}

TomlText::Drafts TomlText::withKey(const toml::table* table, const std::string& path,
                                   const std::string& assignment) const
{
    const auto at = [this](std::size_t offset, const std::string& added) {
        return spliced({offset, offset}, added);
    };
    const std::vector<Span> siblings =
        table != nullptr ? assignmentsOf(*table) : std::vector<Span>{};
    if (table != nullptr && table->is_inline()) {
        return {siblings.empty() ? at(offsetOf(table->source().begin) + 1, assignment)
                                 : at(siblings.back().end, ", " + assignment)};
    }
    Drafts drafts;
    if (!siblings.empty()) {
        // What precedes a sibling on its line is its indentation, and any dotted start of its key.
        const std::size_t line = startOfLine(m_text, siblings.back().begin);
        drafts.push_back(
            at(endOfLine(m_text, siblings.back().end),
               m_newline + m_text.substr(line, siblings.back().begin - line) + assignment));
    }
    if (table != nullptr && !path.empty())
        drafts.push_back(
            at(endOfLine(m_text, offsetOf(table->source().begin)), m_newline + assignment));
    if (!path.empty())
        drafts.push_back(withSection('[' + path + ']', assignment).front());
    drafts.push_back(
        at(m_lineStarts.front(), (path.empty() ? "" : path + '.') + assignment + m_newline));
    return drafts;
}

TomlText::Drafts TomlText::withValue(const toml::node& old, const std::string& value) const
{
    const Span span = spanOf(old.source());
    return holdsComment(span) ? Drafts{} : Drafts{spliced(span, value)};
}

TomlText::Drafts TomlText::withItem(const toml::array& list, const std::string& value) const
{
    const Span whole = spanOf(list.source());
    if (list.empty())
        return {spliced({whole.begin + 1, whole.begin + 1}, value)};
    const Span last = spanOf(list.back().source());
    const std::size_t comma = commaAfter(last.end);
    const std::size_t lineEnd = endOfLine(m_text, comma == nowhere ? last.end : comma);
    if (whole.end <= lineEnd)
        return {spliced({last.end, last.end}, ", " + value)};
    // On a line of its own, so that a comment stays beside the item that it is about.
    const std::size_t line = startOfLine(m_text, last.begin);
    std::string draft =
        spliced({lineEnd, lineEnd},
                m_newline + m_text.substr(line, pastBlanks(m_text, line) - line) + value + ',');
    return {comma == nowhere ? draft.insert(last.end, ",") : draft};
}

TomlText::Drafts TomlText::withSection(const std::string& header, const std::string& line) const
{
    const std::string ended =
        m_text.empty() || m_text.ends_with('\n') ? m_text : m_text + m_newline;
    const bool spaced = ended.empty() || ended.ends_with('\n' + m_newline);
    return {ended + (spaced ? "" : m_newline) + header + m_newline + line + m_newline};
}

std::string TomlText::withoutMember(Span member, std::size_t previous) const
{
    std::string draft = m_text;
    const std::size_t comma = commaAfter(member.end);
    if (comma == nowhere && previous != nowhere && endOfLine(m_text, previous) > member.begin)
        return draft.erase(previous, member.end - previous);
    if (comma != nowhere)
        draft.erase(comma, 1);
    cutOut(draft, member.begin, member.end);
    return draft;
}

TomlText::Drafts TomlText::withoutKey(const toml::table& table, const std::string& key) const
{
    const std::vector<Span> all = assignmentsOf(table);
    const auto own =
        std::ranges::find(all, offsetOf(table.find(key)->first.source().begin), &Span::begin);
    if (own == all.end() || holdsComment(*own))
        return {};
    if (table.is_inline())
        return {withoutMember(*own, own == all.begin() ? nowhere : std::prev(own)->end)};
    std::string draft = m_text;
    cutOut(draft, startOfLine(draft, own->begin), own->end);
    return {draft};
}

TomlText::Drafts TomlText::withoutItem(const toml::array& list, std::size_t index) const
{
    const toml::node& item = list[index];
    if (!isSection(item))
        return {withoutMember(spanOf(item.source()),
                              index == 0 ? nowhere : offsetOf(list[index - 1].source().end))};
    std::vector<Span> lines = assignmentsOf(*item.as_table());
    const std::size_t header = offsetOf(item.source().begin);
    lines.insert(lines.begin(), {header, m_text.find("]]", header) + 2});
    std::string draft = m_text;
    for (const Span& line : lines | std::views::reverse) {
        if (holdsComment(line))
            return {};
        cutOut(draft, startOfLine(draft, line.begin), line.end);
    }
    return {draft};
}

} // namespace cordon
