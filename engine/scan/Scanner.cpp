#include "engine/scan/Scanner.h"

#include "engine/base/Error.h"
#include "engine/scan/Unescaped.h"

#include <algorithm>
#include <cctype>

namespace cordon {
namespace {

constexpr std::size_t contextBytes = 16;

/// `at` itself, unless it is inside a word.
std::size_t endOfWordAt(std::string_view text, std::size_t at)
{
    const auto isInWord = [text](std::size_t place) {
        return std::isalnum(static_cast<unsigned char>(text[place])) != 0;
    };
    if (at == 0 || !isInWord(at - 1))
        return at;
    while (at < text.size() && isInWord(at))
        ++at;
    return at;
}

} // namespace

Scanner::Scanner(const Shapes& shapes, Pace pace, OnFinding onFinding)
    : m_shapes{shapes}, m_pace{pace}, m_onFinding{std::move(onFinding)}, m_from(shapes.all().size())
{
}

void Scanner::take(std::string_view bytes, bool last)
{
    m_raw += bytes;
    const Unescaped view{m_raw, last};
    const std::vector<std::size_t> suspects = m_shapes.suspectsIn(view.text());
    const std::size_t oldest = view.text().size() - std::min(view.text().size(), maxMatchBytes);
    // Built-in shapes start where a word does, so none need look back through an endless one.
    const std::size_t oldestWord = endOfWordAt(view.text(), oldest);
    for (std::size_t number = 0; number < m_from.size(); ++number) {
        const Shape& shape = m_shapes.all()[number];
        const bool suspected = std::ranges::find(suspects, number) != suspects.end();
        m_from[number] = search(shape, view, m_from[number],
                                shape.startsAWord() ? oldestWord : oldest, suspected, last);
    }
    if (!last) {
        advance(view);
        return;
    }
    m_cleared = m_rawAt += m_raw.size();
    m_raw.clear();
    std::ranges::fill(m_from, 0);
}

/// Reports the matches that more text cannot change. Returns where the next may start, which is
/// not before `oldest`.
std::size_t Scanner::search(const Shape& shape, const Unescaped& view, std::size_t from,
                            std::size_t oldest, bool suspected, bool last) const
{
    const std::string_view text = view.text();
    const auto findOpen = [&] {
        return last ? text.size() : shape.pattern.openFrom(text, std::max(from, oldest));
    };
    std::size_t open = findOpen();
    while (suspected && from < open) {
        std::string_view match = shape.pattern.find(text, from).value_or(text.substr(open));
        const auto start = static_cast<std::size_t>(match.data() - text.data());
        if (start >= open)
            break;
        const std::size_t end = start + match.size();
        if (shape.startsAWord() && match.starts_with('\\'))
            match.remove_prefix(2);
        const std::size_t begin = end - match.size();
        const Checked checked = shape.check({text.substr(0, begin), match, text.substr(end), last});
        if (checked.open && text.size() - begin <= maxKeyBytes)
            return start;
        if (checked.open && shape.holdsBack())
            throw Error{ErrorCode::Protocol, "it holds a private key that is too long to scan"};
        const std::size_t length = checked.open ? text.size() - begin : checked.length;
        if (length != 0)
            report(shape, view, begin, begin + length);
        // A mailbox that is none would be tried anew from each of its dots.
        const bool skipsWhole = match.find('@') != std::string_view::npos;
        from = length != 0 ? begin + length : skipsWhole ? end : begin + 1;
        if (from > open)
            open = findOpen();
    }
    return open;
}

void Scanner::report(const Shape& shape, const Unescaped& view, std::size_t begin,
                     std::size_t end) const
{
    std::size_t held = begin;
    while (shape.holdsBack() && held < end && m_rawAt + view.rawAt(held) < m_cleared)
        ++held;
    const std::size_t rawBegin = view.rawAt(held);
    m_onFinding({shape, view.text().substr(begin, end - begin),
                 std::string_view{m_raw}.substr(rawBegin, view.rawAt(end) - rawBegin),
                 m_rawAt + rawBegin});
}

void Scanner::advance(const Unescaped& view)
{
    const std::size_t size = view.text().size();
    std::size_t needed = size;
    std::size_t cleared = m_raw.size();
    for (std::size_t number = 0; number < m_from.size(); ++number) {
        const Shape& shape = m_shapes.all()[number];
        needed = std::min(needed, m_from[number]);
        const bool isPublic = m_pace == Pace::Interactive && shape.publicBytes() != 0
                              && size - m_from[number] <= shape.publicBytes();
        if (shape.holdsBack() && !isPublic)
            cleared = std::min(cleared, view.rawAt(m_from[number]));
    }
    m_cleared = std::max(m_cleared, m_rawAt + cleared);

    const std::size_t dropped = view.startOf(needed - std::min(needed, contextBytes));
    const std::size_t droppedRaw = view.rawAt(dropped);
    for (std::size_t& from : m_from)
        from -= dropped;
    m_raw.erase(0, droppedRaw);
    m_rawAt += droppedRaw;
}

} // namespace cordon
