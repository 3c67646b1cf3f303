#include "ui/client/Diff.h"

#include <QRegularExpression>

namespace cordon::ui {
namespace {

using Kind = Diff::Kind;

/// An agent that reads the file would obey text in tag characters or variation selectors, which
/// no font draws.
bool isHidden(char32_t point, char32_t previous)
{
    if (point < 0x7f)
        return point < ' ' && point != '\t';
    const bool makesEmoji = point == 0xfe0f && QChar::isSymbol(previous);
    static const QRegularExpression unseen{
        R"([\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Co}\x{34f}\x{115f}\x{1160})"
        R"(\x{17b4}\x{17b5}\x{180b}-\x{180f}\x{2065}\x{3164}\x{fdd0}-\x{fdef})"
        R"(\x{fe00}-\x{fe0f}\x{ffa0}\x{fff0}-\x{fffc}\x{e0000}-\x{e0fff}])"};
    return !makesEmoji && unseen.match(QStringView{QChar::fromUcs4(point)}.toString()).hasMatch();
}

QString escapeOf(char32_t point)
{
    const QString digits = QString::number(uint{point}, 16);
    if (point < 0x80)
        return "\\x" + digits.rightJustified(2, '0');
    return point <= 0xffff ? "\\u" + digits.rightJustified(4, '0') : "\\u{" + digits + '}';
}

/// Inside a hunk only the first character counts, so content cannot pass for a header.
Kind kindOf(QStringView line, bool inHunk)
{
    if (line.startsWith(u"diff "))
        return Kind::File;
    if (line.startsWith(u"@@"))
        return Kind::Hunk;
    if (!inHunk || line.startsWith('\\'))
        return Kind::Note;
    if (line.startsWith('+'))
        return Kind::Added;
    return line.startsWith('-') ? Kind::Removed : Kind::Context;
}

void append(Diff& diff, Kind kind, int number, QStringView raw)
{
    Diff::Line* line = &diff.lines.emplace_back(Diff::Line{kind, number});
    char32_t previous = 0;
    for (const char32_t point : raw.toUcs4()) {
        if (line->text.size() >= Diff::maxLineLength)
            line = &diff.lines.emplace_back(Diff::Line{kind});
        if (isHidden(point, previous)) {
            const QString escape = escapeOf(point);
            const auto start = static_cast<int>(line->text.size());
            if (line->escapes.isEmpty()
                || line->escapes.last().start + line->escapes.last().length < start)
                line->escapes.append({start, 0});
            line->escapes.last().length += static_cast<int>(escape.size());
            line->text += escape;
            ++diff.hidden;
        } else {
            line->text += QChar::fromUcs4(point);
        }
        previous = point;
    }
    diff.hidden -= previous == '\r' ? 1 : 0;
}

} // namespace

Diff Diff::from(const QString& text)
{
    static const QRegularExpression hunkStart{R"(^@@ -(\d{1,9})\S* \+(\d{1,9}))"};
    Diff diff;
    bool inHunk = false;
    int oldNumber = 0;
    int newNumber = 0;
    for (const QStringView raw :
         QStringView{text}.chopped(text.endsWith('\n') ? 1 : 0).split('\n')) {
        const Kind kind = kindOf(raw, inHunk);
        int number = 0;
        switch (kind) {
        case Kind::File:
            inHunk = false;
            break;
        case Kind::Hunk: {
            const QRegularExpressionMatch start = hunkStart.match(raw.toString());
            oldNumber = start.captured(1).toInt();
            newNumber = start.captured(2).toInt();
            inHunk = true;
            break;
        }
        case Kind::Context:
            ++oldNumber;
            number = newNumber++;
            break;
        case Kind::Added:
            ++diff.added;
            number = newNumber++;
            break;
        case Kind::Removed:
            ++diff.removed;
            number = oldNumber++;
            break;
        case Kind::Note:
            break;
        }
        append(diff, kind, number, raw);
    }
    return diff;
}

} // namespace cordon::ui
