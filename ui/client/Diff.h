#pragma once

#include <QList>
#include <QString>

namespace cordon::ui {

/// A git-style unified diff as inert lines. Nothing of it is left out.
struct Diff {
    enum class Kind { File, Note, Hunk, Context, Added, Removed };

    struct Span {
        int start = 0;
        int length = 0;
    };

    struct Line {
        Kind kind = Kind::Note;
        /// In the old file if it is removed, or else in the new. 0 for a header or a continuation.
        int number = 0;
        QString text;
        /// Where `text` spells out a character that could not be seen.
        QList<Span> escapes;
    };

    /// A longer line continues in the next Line, since the cost of wrapping one grows as its
    /// square.
    static constexpr int maxLineLength = 4096;

    QList<Line> lines;
    int added = 0;
    int removed = 0;
    /// How many characters are spelled out, apart from the carriage returns of CRLF.
    int hidden = 0;

    [[nodiscard]] static Diff from(const QString& text);
    /// Any other text, such as a request. No line of it counts as added or removed.
    [[nodiscard]] static Diff plain(const QString& text);
};

} // namespace cordon::ui
