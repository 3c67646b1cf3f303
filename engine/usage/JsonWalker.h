#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cordon {

/// Picks short values out of JSON as it streams by, in constant memory. It checks no syntax, and
/// passes over what lies between documents, such as the field names of server-sent events.
class JsonWalker {
public:
    /// `path` has the names that lead to the value, as in "message.usage.input_tokens"; an array
    /// adds none. `value` is a whole number's digits, or a string as it is written.
    using OnValue = std::function<void(std::string_view path, std::string_view value)>;

    /// With `events`, a blank line starts afresh.
    JsonWalker(bool events, OnValue onValue) : m_events{events}, m_onValue{std::move(onValue)} {}

    void take(std::string_view bytes);

private:
    void reset();
    void takeText(std::string_view& bytes);
    void takeMark(char letter);
    void endValue();

    bool m_events;
    OnValue m_onValue;
    std::string m_path;
    /// For each open object or array, as far as they are followed: the length of its own path.
    std::vector<std::size_t> m_open;
    std::size_t m_depth = 0;
    std::string m_value;
    bool m_inText = false;
    bool m_quoted = false;
    bool m_escaped = false;
    bool m_atLineStart = true;
};

} // namespace cordon
