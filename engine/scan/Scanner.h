#pragma once

#include "engine/scan/Shapes.h"

#include <functional>

namespace cordon {

class Unescaped;

/// Its views last only for the call that tells of it.
struct ScanFinding {
    const Shape& shape;
    /// The match, decoded.
    std::string_view text;
    /// What a mask must replace, as it is in the stream, and where that starts.
    std::string_view raw;
    std::uint64_t at = 0;
};

/// Finds shapes in a stream, wherever it is cut, and says how much of it may go on.
class Scanner {
public:
    using OnFinding = std::function<void(const ScanFinding&)>;

    enum class Pace {
        /// More is sure to follow.
        Patient,
        /// The sender may be waiting for an answer, so a match's public start is not held back.
        Interactive,
    };

    /// A longer match may be missed or cut short.
    static constexpr std::size_t maxMatchBytes = 8 << 10;
    static constexpr std::size_t maxKeyBytes = 128 << 10;

    /// `shapes` must outlive this.
    Scanner(const Shapes& shapes, Pace pace, OnFinding onFinding);

    /// After `last`, another text may begin. Throws Protocol for a key that is too long to hold.
    void take(std::string_view bytes, bool last);
    /// Every finding that holds bytes back and starts before here has been told of.
    [[nodiscard]] std::uint64_t cleared() const { return m_cleared; }

private:
    [[nodiscard]] std::size_t search(const Shape& shape, const Unescaped& view, std::size_t from,
                                     std::size_t oldest, bool suspected, bool last) const;
    void report(const Shape& shape, const Unescaped& view, std::size_t begin,
                std::size_t end) const;
    void advance(const Unescaped& view);

    const Shapes& m_shapes;
    Pace m_pace;
    OnFinding m_onFinding;
    /// What is undecided, after some context, and where that is in the stream.
    std::string m_raw;
    std::uint64_t m_rawAt = 0;
    /// For each shape, where in the decoded m_raw its next match may start.
    std::vector<std::size_t> m_from;
    std::uint64_t m_cleared = 0;
};

} // namespace cordon
