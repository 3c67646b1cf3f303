#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace cordon {

/// Reports the outer values of JSON as it streams by, in constant memory. It accepts more than
/// JSON, so that nothing that a forgiving server reads is missed.
class JsonScanner {
public:
    static constexpr std::size_t maxDepth = 3;
    static constexpr std::size_t maxTextBytes = 1024;

    struct Value {
        enum class Kind { Object, Array, String, Bare };

        Kind kind = Kind::Bare;
        /// The keys that lead to it, decoded, in lower case and up to any NUL, as some server
        /// would compare them. An array's is empty.
        std::span<const std::string> path;
        /// As written, without quotes. Longer than maxTextBytes if it was cut.
        std::string_view raw;

        [[nodiscard]] std::string text() const;
    };

    /// An object or array is reported where it opens.
    explicit JsonScanner(std::function<void(const Value&)> onValue) : m_onValue{std::move(onValue)}
    {
    }

    void feed(std::string_view bytes);

    /// It starts with something else than an object or an array, and the rest is ignored.
    [[nodiscard]] bool isNotJson() const { return m_state == State::NotJson; }
    /// It has a comment or a single quote, which some parsers allow and this does not follow.
    [[nodiscard]] bool isOdd() const { return m_odd; }
    /// An outermost value has ended, and no other has begun.
    [[nodiscard]] bool isWhole() const { return m_state == State::Between && m_depth == 0; }

private:
    enum class State { Start, Between, Bare, String, Escape, NotJson };

    [[nodiscard]] std::size_t readString(std::string_view bytes);
    void readMark(char mark);
    void keep(std::string_view bytes);
    void report(Value::Kind kind);

    std::function<void(const Value&)> m_onValue;
    State m_state = State::Start;
    std::size_t m_depth = 0;
    /// Each of the two has an item for each open container down to maxDepth.
    std::vector<std::string> m_path;
    std::string m_openers;
    bool m_wantsKey = false;
    bool m_odd = false;
    std::string m_text;
};

} // namespace cordon
