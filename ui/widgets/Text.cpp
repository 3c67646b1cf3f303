#include "ui/widgets/Text.h"

#include <QPainter>
#include <QtMath>

namespace cordon::ui {
namespace {

constexpr int iconSize = 16;
constexpr int iconGap = 4;
constexpr int maxNaturalWidth = 640;

} // namespace

Text::Text(const QString& text, Type type, Token tone) : m_tone{tone}
{
    setTextFormat(Qt::PlainText);
    setTextInteractionFlags(Qt::NoTextInteraction);
    setWordWrap(true);
    setFont(fontFor(type));
    setText(text);
}

void Text::setTone(Token tone)
{
    m_tone = tone;
    update();
}

void Text::setStressed(const QString& pattern, const QString& first, const QString& second,
                       bool marked)
{
    QTextCharFormat semibold;
    semibold.setFontWeight(QFont::DemiBold);
    QString whole;
    m_stress.clear();
    m_heights.clear();
    for (qsizetype at = 0; at < pattern.size(); ++at) {
        const QString marker = pattern.mid(at, 2);
        if (marker != "%1" && marker != "%2") {
            whole += pattern[at];
            continue;
        }
        QStringList parts{{}, marker == "%1" ? first : second};
        if (marked && marker == "%2")
            parts = second.split("**");
        for (qsizetype part = 0; part < parts.size(); ++part) {
            if (part % 2 == 1)
                m_stress.append({static_cast<int>(whole.size()),
                                 static_cast<int>(parts[part].size()), semibold});
            whole += parts[part];
        }
        ++at;
    }
    setText(whole);
}

int Text::layOut(QTextLayout& layout, int width) const
{
    QTextOption option{alignment() & Qt::AlignHorizontal_Mask};
    option.setWrapMode(wordWrap() ? QTextOption::WrapAtWordBoundaryOrAnywhere
                                  : QTextOption::NoWrap);
    layout.setTextOption(option);
    layout.setFont(font());
    layout.setText(wordWrap() ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, width));
    layout.setFormats(m_stress);
    layout.beginLayout();
    int top = 0;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        // A stressed name moves to the next line whole, rather than break at a dot or a colon.
        for (const QTextLayout::FormatRange& name : m_stress) {
            const int end = line.textStart() + line.textLength();
            if (name.start > line.textStart() && name.start < end && name.start + name.length > end)
                line.setNumColumns(name.start - line.textStart() - 1, width);
        }
        line.setPosition(QPoint{0, top + 1});
        top += qCeil(line.height()) + 2;
    }
    layout.endLayout();
    return top;
}

QSize Text::sizeHint() const
{
    const int width = std::min(fontMetrics().horizontalAdvance(text()) + 2, maxNaturalWidth);
    return {width, heightForWidth(width)};
}

QSize Text::minimumSizeHint() const
{
    return {iconSize, fontMetrics().height() + 2};
}

int Text::heightForWidth(int width) const
{
    // A layout asks many times over, and shaping text is the dearest part of showing a page.
    if (Measured now{text(), font(), wordWrap()}; now != m_measured) {
        m_measured = now;
        m_heights.clear();
    }
    if (!m_heights.contains(width)) {
        QTextLayout layout;
        m_heights.insert(width, layOut(layout, width));
    }
    return m_heights.value(width);
}

void Text::paintEvent(QPaintEvent*)
{
    QTextLayout layout;
    const int spare = std::max(0, height() - layOut(layout, width()));
    QPainter painter{this};
    painter.setPen(color(m_tone));
    layout.draw(&painter, QPoint{0, alignment().testFlag(Qt::AlignTop) ? 0 : spare / 2});
}

Badge::Badge(const Status& status)
{
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setStatus(status);
}

void Badge::setStatus(const Status& status)
{
    m_status = status;
    setText(status.word);
    setToolTip(status.explanation.isEmpty() ? QString{} : plainToolTip(status.explanation));
    setAccessibleDescription(status.explanation);
    update();
}

QSize Badge::sizeHint() const
{
    return {iconSize + iconGap + fontMetrics().horizontalAdvance(text()) + 2,
            std::max(iconSize, fontMetrics().height()) + 2};
}

void Badge::paintEvent(QPaintEvent*)
{
    if (m_status.icon.isEmpty())
        return;
    QPainter painter{this};
    icon(m_status.icon, m_status.tone)
        .paint(&painter, {0, (height() - iconSize) / 2, iconSize, iconSize});
    painter.setPen(color(m_status.tone));
    painter.drawText(rect().adjusted(iconSize + iconGap, 0, 0, 0), Qt::AlignVCenter, text());
}

Glyph::Glyph(int size, const QIcon& picture) : m_icon{picture}
{
    setFixedSize(size, size);
}

void Glyph::setIcon(const QIcon& picture)
{
    m_icon = picture;
    update();
}

void Glyph::paintEvent(QPaintEvent*)
{
    QPainter painter{this};
    m_icon.paint(&painter, rect());
}

} // namespace cordon::ui
