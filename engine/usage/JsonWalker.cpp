#include "engine/usage/JsonWalker.h"

#include <algorithm>
#include <utility>

namespace cordon {
namespace {

constexpr std::size_t maxFollowedDepth = 6;
constexpr std::size_t maxValueBytes = 100;

} // namespace

void JsonWalker::take(std::string_view bytes)
{
    while (!bytes.empty()) {
        if (m_inText) {
            takeText(bytes);
            continue;
        }
        const char letter = bytes.front();
        bytes.remove_prefix(1);
        if (letter != '\r' && std::exchange(m_atLineStart, letter == '\n') && letter == '\n'
            && m_events)
            reset();
        else if (m_depth > 0 || letter == '{' || letter == '[')
            takeMark(letter);
    }
}

void JsonWalker::reset()
{
    m_path.clear();
    m_open.clear();
    m_value.clear();
    m_depth = 0;
    m_inText = m_quoted = m_escaped = false;
}

void JsonWalker::takeText(std::string_view& bytes)
{
    std::size_t size = 0;
    for (; size < bytes.size() && m_inText; ++size) {
        const char letter = bytes[size];
        // No string holds a line break, so one ends whatever only looked like a string.
        m_inText = letter != '\n' && (m_escaped || letter != '"');
        m_escaped = !m_escaped && letter == '\\';
    }
    m_atLineStart = bytes[size - 1] == '\n';
    m_value +=
        bytes.substr(0, std::min(m_inText ? size : size - 1, maxValueBytes - m_value.size()));
    bytes.remove_prefix(size);
}

void JsonWalker::takeMark(char letter)
{
    switch (letter) {
    case '"':
        m_inText = m_quoted = true;
        m_value.clear();
        break;
    case ':':
        if (std::exchange(m_quoted, false) && m_depth <= maxFollowedDepth) {
            m_path.resize(m_open.back());
            m_path.append(m_path.empty() ? "" : ".").append(m_value);
        }
        m_value.clear();
        break;
    case '{':
    case '[':
        if (++m_depth <= maxFollowedDepth)
            m_open.push_back(m_path.size());
        break;
    case '}':
    case ']':
        endValue();
        if (m_depth-- <= maxFollowedDepth) {
            m_path.resize(m_open.back());
            m_open.pop_back();
        }
        break;
    case ',':
    case '\n':
        endValue();
        break;
    default:
        if (letter > ' ' && !m_quoted && m_value.size() < maxValueBytes)
            m_value += letter;
    }
}

void JsonWalker::endValue()
{
    const bool isWhole = m_value.find_first_not_of("0123456789") == std::string::npos;
    if (m_depth <= maxFollowedDepth && !m_value.empty() && (m_quoted || isWhole))
        m_onValue(m_path, m_value);
    m_value.clear();
    m_quoted = false;
}

} // namespace cordon
