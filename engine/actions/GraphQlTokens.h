#pragma once

#include "engine/base/Error.h"

#include <algorithm>

namespace cordon::graphql {

constexpr std::string_view nameLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

inline void require(bool holds)
{
    if (!holds)
        throw Error{ErrorCode::InvalidInput, "unclear GraphQL"};
}

/// Throws at whatever servers are known to read in different ways.
class Tokens {
public:
    explicit Tokens(std::string_view text) : m_rest{text} { advance(); }

    /// Empty at the end. Any string is one quote.
    [[nodiscard]] std::string_view peek() const { return m_token; }
    /// The token as it is written, a string too.
    [[nodiscard]] std::string_view written() const { return {m_token.begin(), m_rest.begin()}; }
    [[nodiscard]] bool atName() const { return m_token.find_first_of(nameLetters) == 0; }

    std::string_view take()
    {
        const std::string_view token = m_token;
        require(!token.empty());
        advance();
        return token;
    }

    bool takeIf(std::string_view wanted) { return m_token == wanted && !take().empty(); }

    std::string takeName()
    {
        require(atName());
        return std::string{take()};
    }

    /// With all that is in it, if it opens here.
    void skipGroup(std::string_view opener)
    {
        std::string closers;
        for (bool more = m_token == opener; more; more = !closers.empty()) {
            const char mark = take().front();
            if (const std::size_t kind = std::string_view{"({["}.find(mark);
                kind != std::string::npos) {
                closers += ")}]"[kind];
            } else if (mark == ')' || mark == '}' || mark == ']') {
                require(closers.ends_with(mark));
                closers.pop_back();
            }
        }
    }

    void skipDirectives()
    {
        while (takeIf("@")) {
            takeName();
            skipGroup("(");
        }
    }

private:
    void drop(std::size_t count) { m_rest.remove_prefix(std::min(count, m_rest.size())); }

    void advance()
    {
        for (drop(m_rest.find_first_not_of(" \t\r\n,")); m_rest.starts_with('#');
             drop(m_rest.find_first_not_of(" \t\r\n,")))
            skipComment();
        if (m_rest.starts_with('"')) {
            m_token = m_rest.substr(0, 1);
            skipString();
            return;
        }
        std::size_t length = m_rest.starts_with("...") ? 3 : m_rest.find_first_not_of(nameLetters);
        if (length == 0) {
            require(std::string_view{"!$&()[]{}:=@|+-."}.find(m_rest.front()) != std::string::npos);
            length = 1;
        }
        m_token = m_rest.substr(0, length);
        drop(length);
    }

    void skipComment()
    {
        std::string_view comment = m_rest.substr(0, m_rest.find('\n'));
        drop(comment.size());
        if (comment.ends_with('\r'))
            comment.remove_suffix(1);
        require(
            std::ranges::none_of(comment, [](unsigned char c) { return c < ' ' && c != '\t'; }));
        for (const char* lineEnd : {"\u0085", "\u2028", "\u2029"})
            require(comment.find(lineEnd) == std::string_view::npos);
    }

    void skipString()
    {
        constexpr std::string_view block = R"(""")";
        if (m_rest.starts_with(block)) {
            const std::size_t end = m_rest.find(block, block.size());
            require(end != std::string_view::npos && m_rest[end - 1] != '\\');
            drop(end + block.size());
            require(!m_rest.starts_with('"'));
            return;
        }
        std::size_t at = 1;
        for (; at < m_rest.size() && m_rest[at] != '"'; at += m_rest[at] == '\\' ? 2U : 1U)
            require(m_rest[at] != '\n' && m_rest[at] != '\r');
        require(at < m_rest.size());
        drop(at + 1);
    }

    std::string_view m_rest;
    std::string_view m_token;
};

} // namespace cordon::graphql
