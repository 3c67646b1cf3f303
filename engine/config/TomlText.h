#pragma once

#include <toml++/toml.h>

#include <vector>

namespace cordon {

/// A TOML file with the places of its parts. Each change returns the ways in which it might be
/// written, the neatest first; the caller must check which of them mean it.
class TomlText {
public:
    using Drafts = std::vector<std::string>;

    /// Throws Error{Policy}, naming `file`.
    TomlText(std::string text, const std::string& file);

    [[nodiscard]] const toml::table& root() const { return m_root; }

    /// Values and keys come as TOML. `table` is null if there is none at `path` yet.
    [[nodiscard]] Drafts withKey(const toml::table* table, const std::string& path,
                                 const std::string& assignment) const;
    [[nodiscard]] Drafts withValue(const toml::node& old, const std::string& value) const;
    [[nodiscard]] Drafts withItem(const toml::array& list, const std::string& value) const;
    [[nodiscard]] Drafts withSection(const std::string& header, const std::string& line) const;

    [[nodiscard]] Drafts withoutKey(const toml::table& table, const std::string& key) const;
    /// Also one of the tables `[[table]]`.
    [[nodiscard]] Drafts withoutItem(const toml::array& list, std::size_t index) const;

private:
    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    [[nodiscard]] std::size_t offsetOf(toml::source_position position) const;
    [[nodiscard]] Span spanOf(const toml::source_region& region) const;
    /// From each key to the end of its value, in the order of the file. Sections are left out.
    [[nodiscard]] std::vector<Span> assignmentsOf(const toml::table& table) const;
    /// Where a comma follows, past blanks and comments; or npos.
    [[nodiscard]] std::size_t commaAfter(std::size_t offset) const;
    [[nodiscard]] bool holdsComment(Span span) const;
    [[nodiscard]] std::string spliced(Span span, const std::string& with) const;
    /// Of an array or an inline table. `previous` is where the member before it ends, or npos.
    [[nodiscard]] std::string withoutMember(Span member, std::size_t previous) const;

    std::string m_text;
    toml::table m_root;
    std::string m_newline;
    std::vector<std::size_t> m_lineStarts;
};

} // namespace cordon
