#include "engine/scan/Unescaped.h"

#include <algorithm>
#include <bit>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <span>

namespace cordon {
namespace {

constexpr std::size_t none = std::string_view::npos;

struct Reading {
    enum class Kind { Escape, Plain, Unfinished };

    Kind kind = Kind::Plain;
    std::size_t rawBytes = 0;
    unsigned code = 0;
};

Reading readHex(std::string_view raw, std::size_t from, std::size_t count)
{
    const std::string_view digits = raw.substr(from, count);
    unsigned code = 0;
    if (std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end())
        return {};
    return {digits.size() < count ? Reading::Kind::Unfinished : Reading::Kind::Escape, from + count,
            code};
}

Reading readUnicode(std::string_view raw)
{
    const Reading high = readHex(raw, 2, 4);
    if (high.kind != Reading::Kind::Escape || high.code >> 10 != 0xd800 >> 10)
        return high;
    const std::string_view mark = raw.substr(6, 2);
    if (!std::string_view{"\\u"}.starts_with(mark))
        return high;
    if (mark.size() < 2)
        return {Reading::Kind::Unfinished};
    Reading low = readHex(raw, 8, 4);
    if (low.kind == Reading::Kind::Unfinished)
        return low;
    if (low.code >> 10 != 0xdc00 >> 10)
        return high;
    low.code = 0x10000 + ((high.code & 0x3ff) << 10 | (low.code & 0x3ff));
    return low;
}

/// `raw` starts with a backslash or a percent sign.
Reading readEscape(std::string_view raw)
{
    if (raw[0] == '%')
        return readHex(raw, 1, 2);
    if (raw.size() == 1)
        return {Reading::Kind::Unfinished};
    if (raw[1] == 'u')
        return readUnicode(raw);
    const std::size_t letter = std::string_view{"\"\\/bfnrt"}.find(raw[1]);
    if (letter == none)
        return {};
    return {Reading::Kind::Escape, 2, static_cast<unsigned char>("\"\\/\b\f\n\r\t"[letter])};
}

std::size_t unfinishedCharacterIn(std::string_view text)
{
    for (std::size_t back = 1; back <= std::min<std::size_t>(3, text.size()); ++back) {
        const auto ones = std::countl_one(static_cast<unsigned char>(text[text.size() - back]));
        if (ones != 1)
            return ones <= 4 && static_cast<std::size_t>(ones) > back ? back : 0;
    }
    return 0;
}

/// How many bytes at the front of `text` a mask leaves.
std::size_t keptOf(std::string_view text, std::string_view keptToo)
{
    // JSON inside a JSON string has escapes of its own.
    if (text[0] == '\\' && (text.size() == 1 || std::string_view{"nrt\"\\"}.find(text[1]) != none))
        return std::min<std::size_t>(2, text.size());
    return std::string_view{" \t\r\n\"{}[]:,"}.find(text[0]) != none
                   || keptToo.find(text[0]) != none
               ? 1
               : 0;
}

void maskWord(std::span<char> raw)
{
    const std::string_view word{raw.data(), raw.size()};
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    if (word == "true" || word == "false" || word == "null")
        return;
    if (word.find_first_not_of("0123456789.+-eE") == none && isDigit(word.back())) {
        std::ranges::replace_if(raw, isDigit, '9');
        return;
    }
    std::ranges::fill(raw, 'X');
    if (constexpr std::string_view label = "REDACTED"; raw.size() >= label.size())
        std::ranges::copy(label, raw.begin());
}

} // namespace

Unescaped::Unescaped(std::string_view raw, bool whole)
{
    std::size_t copied = 0;
    std::size_t backslash = raw.find('\\');
    std::size_t percent = raw.find('%');
    for (std::size_t at = 0; (at = std::min(backslash, percent)) != none;) {
        const Reading reading = readEscape(raw.substr(at));
        if (reading.kind == Reading::Kind::Unfinished && !whole) {
            raw = raw.substr(0, at);
            break;
        }
        if (reading.kind == Reading::Kind::Escape) {
            m_decoded.reserve(raw.size());
            m_decoded += raw.substr(copied, at - copied);
            const std::size_t start = m_decoded.size();
            if (at == percent)
                m_decoded += static_cast<char>(reading.code);
            else
                boost::locale::utf::utf_traits<char>::encode(reading.code,
                                                             std::back_inserter(m_decoded));
            copied = at + reading.rawBytes;
            m_escapes.push_back({start, m_decoded.size(), at, copied});
        }
        const std::size_t next = std::max(copied, at + 1);
        backslash = backslash < next ? raw.find('\\', next) : backslash;
        percent = percent < next ? raw.find('%', next) : percent;
    }
    m_text = m_escapes.empty() ? raw : std::string_view{m_decoded += raw.substr(copied)};
    if (!whole)
        m_text.remove_suffix(unfinishedCharacterIn(m_text));
}

Unescaped::Escape Unescaped::escapeUpTo(std::size_t at) const
{
    const auto after = std::ranges::upper_bound(m_escapes, at, {}, &Escape::text);
    return after == m_escapes.begin() ? Escape{} : *std::prev(after);
}

std::size_t Unescaped::rawAt(std::size_t at) const
{
    const Escape escape = escapeUpTo(at);
    return at < escape.textEnd ? escape.raw : escape.rawEnd + (at - escape.textEnd);
}

std::size_t Unescaped::startOf(std::size_t at) const
{
    const Escape escape = escapeUpTo(at);
    return at < escape.textEnd ? escape.text : at;
}

std::string masked(std::string_view raw, std::string_view keptToo)
{
    const Unescaped view{raw, true};
    const std::string_view text = view.text();
    std::string result{raw};
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        while (end < text.size() && keptOf(text.substr(end), keptToo) == 0)
            ++end;
        if (end == at)
            end += keptOf(text.substr(at), keptToo);
        else
            maskWord(std::span{result}.first(view.rawAt(end)).subspan(view.rawAt(at)));
    }
    return result;
}

} // namespace cordon
