#include "engine/actions/JsonScanner.h"

#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {

std::string JsonScanner::Value::text() const
{
    if (raw.find('\\') == std::string_view::npos)
        return std::string{raw};
    // What follows a NUL may be cut, or too odd to parse.
    const std::string_view start = raw.substr(0, raw.find("\\u0000"));
    const Json parsed = Json::parse('"' + std::string{start} + '"', nullptr, false);
    if (!parsed.is_string())
        return std::string{raw};
    return parsed.get<std::string>() + (start.size() < raw.size() ? std::string(1, '\0') : "");
}

void JsonScanner::feed(std::string_view bytes)
{
    while (!bytes.empty() && m_state != State::NotJson) {
        std::size_t used = 1;
        if (m_state == State::String) {
            used = readString(bytes);
        } else if (m_state == State::Escape) {
            keep(bytes.substr(0, 1));
            m_state = State::String;
        } else {
            readMark(bytes.front());
        }
        bytes.remove_prefix(used);
    }
}

std::size_t JsonScanner::readString(std::string_view bytes)
{
    const char* const first = bytes.data();
    const char* const end = first + bytes.size();
    const char* stop = first;
    while (stop != end && *stop != '"' && *stop != '\\')
        ++stop;
    const auto length = static_cast<std::size_t>(stop - first);
    if (stop != end && *stop == '"') {
        keep(bytes.substr(0, length));
        report(Value::Kind::String);
    } else {
        keep(bytes.substr(0, length + 1));
        m_state = stop == end ? State::String : State::Escape;
    }
    return std::min(length + 1, bytes.size());
}

void JsonScanner::readMark(char mark)
{
    const bool isBlank = mark == ' ' || (mark >= '\t' && mark <= '\r');
    const bool opens = mark == '{' || mark == '[';
    const bool closes = mark == '}' || mark == ']';
    if (m_state == State::Start && !opens) {
        const bool isOfByteOrderMark = mark == '\xef' || mark == '\xbb' || mark == '\xbf';
        m_odd = mark == '/';
        m_state = isBlank || isOfByteOrderMark ? State::Start : State::NotJson;
        return;
    }
    if (!isBlank && !opens && !closes && mark != '"' && mark != ',' && mark != ':') {
        m_odd = m_odd || mark == '/' || mark == '\'' || mark == '#';
        m_state = State::Bare;
        keep({&mark, 1});
        return;
    }
    if (m_state == State::Bare)
        report(Value::Kind::Bare);
    m_state = State::Between;
    if (opens) {
        m_wantsKey = false;
        report(mark == '{' ? Value::Kind::Object : Value::Kind::Array);
        if (++m_depth <= maxDepth) {
            m_path.emplace_back();
            m_openers += mark;
        }
    } else if (closes && m_depth > maxDepth) {
        --m_depth;
    } else if (closes && m_depth > 0) {
        --m_depth;
        m_path.pop_back();
        m_openers.pop_back();
    }
    if (mark == '"')
        m_state = State::String;
    else if (!isBlank)
        m_wantsKey = (mark == '{' || mark == ',') && m_openers.ends_with('{');
}

void JsonScanner::keep(std::string_view bytes)
{
    if (m_depth <= maxDepth && m_text.size() <= maxTextBytes)
        m_text += bytes.substr(0, maxTextBytes + 1 - m_text.size());
}

void JsonScanner::report(Value::Kind kind)
{
    m_state = State::Between;
    if (m_depth > maxDepth)
        return;
    const Value value{kind, m_path, m_text};
    if (m_wantsKey) {
        const std::string key = asciiLower(value.text());
        m_path.back() = key.substr(0, key.find('\0'));
    } else {
        m_onValue(value);
    }
    m_text.clear();
}

} // namespace cordon
