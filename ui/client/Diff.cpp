#include "ui/client/Diff.h"

#include "engine/base/Invisible.h"

#include <QRegularExpression>

namespace cordon::ui {
namespace {

using Kind = Diff::Kind;

bool isHidden(char32_t point, char32_t previous)
{
    const bool makesEmoji = point == 0xfe0f && QChar::isSymbol(previous);
    return isInvisible(point) && point != '\t' && !makesEmoji;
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
            const QString escape = QString::fromStdString(escapeOf(point));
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

Diff Diff::plain(const QString& text)
{
    Diff diff;
    int number = 0;
    for (const QStringView raw : QStringView{text}.chopped(text.endsWith('\n') ? 1 : 0).split('\n'))
        append(diff, Kind::Context, ++number, raw);
    return diff;
}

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
