#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cordon {

/// Bytes with one level of JSON and percent escapes decoded, and the way back to them.
class Unescaped {
public:
    /// `raw` must outlive this. Unless it is `whole`, the text stops before an unfinished escape or
    /// character, so that more bytes only ever add to it.
    Unescaped(std::string_view raw, bool whole);
    Unescaped(const Unescaped&) = delete;
    Unescaped& operator=(const Unescaped&) = delete;

    [[nodiscard]] std::string_view text() const { return m_text; }
    /// Where a byte of the text, or its end, is in the raw bytes. Never inside an escape.
    [[nodiscard]] std::size_t rawAt(std::size_t at) const;
    /// The first byte of the text that comes from the same escape.
    [[nodiscard]] std::size_t startOf(std::size_t at) const;

private:
    struct Escape {
        std::size_t text, textEnd, raw, rawEnd;
    };

    /// The last that starts at or before this byte of the text.
    [[nodiscard]] Escape escapeUpTo(std::size_t at) const;

    std::string m_decoded;
    std::string_view m_text;
    std::vector<Escape> m_escapes;
};

/// Other bytes, as many, for those of a match. What gives JSON its form stays, as do white space
/// and `keptToo`; a number stays a number.
[[nodiscard]] std::string masked(std::string_view raw, std::string_view keptToo = {});

} // namespace cordon
