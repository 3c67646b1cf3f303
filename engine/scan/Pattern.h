#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
} // namespace re2

namespace cordon {

/// An RE2 pattern for text that has not all arrived. A space in it also matches a plus, as in a
/// form.
class Pattern {
public:
    enum class Alphabet { Utf8, Bytes };

    /// Throws InvalidInput.
    Pattern(std::string_view regex, Alphabet alphabet);
    Pattern(Pattern&&) noexcept;
    ~Pattern();

    /// As compiled.
    [[nodiscard]] const std::string& regex() const;

    /// The first match that starts at `from` or later. What comes before is its context.
    [[nodiscard]] std::optional<std::string_view> find(std::string_view text,
                                                       std::size_t from) const;
    /// The length of the match at the front, or 0.
    [[nodiscard]] std::size_t lengthAtFront(std::string_view text) const;
    /// The first place, from `from`, where more text could make, lengthen or undo a match. The end
    /// of the text if there is no other.
    [[nodiscard]] std::size_t openFrom(std::string_view text, std::size_t from) const;

private:
    std::unique_ptr<re2::RE2> m_whole;
    /// Compiled when first needed.
    mutable std::unique_ptr<re2::RE2> m_beginning;
};

} // namespace cordon
