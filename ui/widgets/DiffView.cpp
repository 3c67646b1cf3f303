#include "ui/widgets/DiffView.h"

#include "ui/theme/Theme.h"

#include <QPainter>
#include <QSyntaxHighlighter>

namespace cordon::ui {
namespace {

using Kind = Diff::Kind;

constexpr int marginPadding = 8;
constexpr int minLines = 5;

Token inkOf(Kind kind)
{
    switch (kind) {
    case Kind::Added:
        return Token::Ok;
    case Kind::Removed:
        return Token::Danger;
    case Kind::Hunk:
        return Token::Accent;
    case Kind::Note:
        return Token::Muted;
    case Kind::File:
    case Kind::Context:
        break;
    }
    return Token::Text;
}

class Highlighter final : public QSyntaxHighlighter {
public:
    Highlighter(QTextDocument* document, const Diff& diff)
        : QSyntaxHighlighter{document}, m_diff{diff}
    {
    }

protected:
    void highlightBlock(const QString& text) override
    {
        const Diff::Line line = m_diff.lines.value(currentBlock().blockNumber());
        QTextCharFormat whole;
        whole.setForeground(color(inkOf(line.kind)));
        if (line.kind == Kind::File)
            whole.setFontWeight(QFont::DemiBold);
        setFormat(0, static_cast<int>(text.size()), whole);
        for (const auto& [start, length] : line.escapes) {
            QTextCharFormat marked;
            marked.setForeground(color(Token::OnAccent));
            marked.setBackground(color(Token::Warning));
            setFormat(start, length, marked);
        }
    }

private:
    const Diff& m_diff;
};

} // namespace

DiffView::DiffView()
    : m_margin{new QWidget{this}}, m_highlighter{new Highlighter{document(), m_diff}}
{
    setProperty("look", "diff");
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setFocusPolicy(Qt::StrongFocus);
    setTabChangesFocus(true);
    QFont reading = fontFor(Type::Code);
    reading.setPointSizeF(reading.pointSizeF() * 1.1);
    setFont(reading);
    setFixedHeight(minLines * fontMetrics().lineSpacing());
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QTextOption option = document()->defaultTextOption();
    // Or a line of Hebrew would carry its sign to the other side.
    option.setTextDirection(Qt::LeftToRight);
    option.setTabStopDistance(4 * QFontMetricsF{font()}.horizontalAdvance(' '));
    document()->setDefaultTextOption(option);
    m_margin->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_margin, qOverload<>(&QWidget::update));
}

void DiffView::setDiff(Diff diff)
{
    m_diff = std::move(diff);
    QStringList texts;
    int highest = 10;
    for (const Diff::Line& line : std::as_const(m_diff.lines)) {
        texts.append(line.text);
        highest = std::max(highest, line.number);
    }
    const int digits = fontMetrics().horizontalAdvance(QString::number(highest));
    setViewportMargins(digits + 2 * marginPadding, 0, 0, 0);
    setPlainText(texts.join('\n'));
    placeMargin();
}

void DiffView::loosen()
{
    setMaximumHeight(QWIDGETSIZE_MAX);
}

int DiffView::heightWithin(int width, int limit) const
{
    // Wrapping at words leaves a part of each row empty.
    const qsizetype columns = std::max(1, width * 3 / 4 / fontMetrics().averageCharWidth());
    const int row = fontMetrics().lineSpacing() + 1;
    qsizetype rows = 1;
    for (const Diff::Line& line : m_diff.lines.first(std::min<qsizetype>(m_diff.lines.size(), 200)))
        rows += 1 + line.text.size() / columns;
    return std::max(minLines * row, std::min(static_cast<int>(rows) * row + marginPadding, limit));
}

QColor DiffView::groundOf(Kind kind)
{
    if (kind == Kind::Added || kind == Kind::Removed)
        return wash(inkOf(kind));
    return color(kind == Kind::File ? Token::Sidebar : Token::Surface);
}

void DiffView::forVisibleLines(
    const std::function<void(const Diff::Line&, const QRect&)>& visit) const
{
    QTextBlock block = firstVisibleBlock();
    qreal top = blockBoundingGeometry(block).translated(contentOffset()).top();
    for (; block.isValid() && top < viewport()->height(); block = block.next()) {
        const qreal extent = blockBoundingRect(block).height();
        visit(m_diff.lines.value(block.blockNumber()),
              QRectF{0, top, qreal(width()), extent}.toRect());
        top += extent;
    }
}

void DiffView::placeMargin()
{
    const QRect text = viewport()->geometry();
    const int wide = viewportMargins().left();
    m_margin->setGeometry(text.left() - wide, text.top(), wide, text.height());
}

void DiffView::paintMargin()
{
    QPainter painter{m_margin};
    painter.setFont(font());
    painter.setPen(color(Token::Muted));
    forVisibleLines([&](const Diff::Line& line, QRect area) {
        painter.fillRect(area, groundOf(line.kind));
        area.setWidth(m_margin->width() - marginPadding);
        if (line.number > 0)
            painter.drawText(area, Qt::AlignRight | Qt::AlignTop, QString::number(line.number));
    });
}

bool DiffView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_margin && event->type() == QEvent::Paint)
        paintMargin();
    return QPlainTextEdit::eventFilter(watched, event);
}

void DiffView::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !m_diff.lines.isEmpty())
        m_highlighter->rehighlight();
}

void DiffView::paintEvent(QPaintEvent* event)
{
    QPainter painter{viewport()};
    forVisibleLines([&](const Diff::Line& line, const QRect& area) {
        painter.fillRect(area, groundOf(line.kind));
    });
    painter.end();
    QPlainTextEdit::paintEvent(event);
}

void DiffView::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    placeMargin();
}

} // namespace cordon::ui
