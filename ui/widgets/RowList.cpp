#include "ui/widgets/RowList.h"

#include "ui/models/ListModel.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace cordon::ui {
namespace {

struct Run {
    QString text;
    Type type;
    Token tone;
};

/// `end` stays whole; `start` gets what is left.
void paintLine(QPainter& painter, QRect area, const Run& start, const Run& end)
{
    painter.setFont(fontFor(end.type));
    painter.setPen(color(end.tone));
    painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, end.text);
    area.setWidth(area.width() - painter.fontMetrics().horizontalAdvance(end.text) - 12);
    painter.setFont(fontFor(start.type));
    painter.setPen(color(start.tone));
    const auto elide = start.type == Type::Code ? Qt::ElideMiddle : Qt::ElideRight;
    painter.drawText(area, Qt::AlignLeft | Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(start.text, elide, area.width()));
}

class RowDelegate final : public QStyledItemDelegate {
public:
    RowDelegate(const RowModel& model, QObject* parent)
        : QStyledItemDelegate{parent}, m_model{model}
    {
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex&) const override
    {
        return {0, std::max(52, 2 * option.fontMetrics.height() + 18)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const Row row = m_model.rowAt(index.row());
        painter->save();
        const QRect area = paintItemBackground(*painter, option).adjusted(0, 6, 0, -6);
        const QRect first{area.left() + 24, area.top(), area.width() - 24, area.height() / 2};
        icon(row.icon, row.tone).paint(painter, {area.left(), first.center().y() - 7, 16, 16});
        paintLine(*painter, first, {row.title, row.titleType, Token::Text},
                  {row.status, Type::Caption, row.tone});
        paintLine(*painter, first.translated(0, first.height()),
                  {row.subtitle, Type::Caption, Token::Muted},
                  {row.note, Type::Caption, row.noteTone});
        painter->restore();
    }

private:
    const RowModel& m_model;
};

} // namespace

QRect paintItemBackground(QPainter& painter, const QStyleOptionViewItem& option)
{
    const QStyle::State state = option.state;
    const bool ringed = state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
    QColor shade = color(Token::Selected);
    if (!state.testFlag(QStyle::State_Selected))
        shade.setAlpha(state.testFlag(QStyle::State_MouseOver) ? 110 : 0);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(shade);
    painter.setPen(ringed ? QPen{color(Token::Accent), 2} : QPen{Qt::NoPen});
    painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 6, 6);
    return option.rect.adjusted(12, 0, -12, 0);
}

RowList::RowList(const char* name, const QString& accessibleName, RowModel& model)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setProperty("look", "bare");
    setModel(&model);
    setItemDelegate(new RowDelegate{model, this});
    setUniformItemSizes(true);
    setSelectionMode(NoSelection);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this,
            [this](const QModelIndex& index) { emit chosen(index.row()); });
}

void RowList::keepOneSelected()
{
    setSelectionMode(SingleSelection);
    const auto select = [this] {
        if (!currentIndex().isValid())
            setCurrentIndex(model()->index(0, 0));
    };
    connect(model(), &QAbstractItemModel::rowsInserted, this, select, Qt::QueuedConnection);
    select();
}

void RowList::keyPressEvent(QKeyEvent* event)
{
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enter && currentIndex().isValid())
        emit chosen(currentIndex().row());
    else
        QListView::keyPressEvent(event);
}

} // namespace cordon::ui
