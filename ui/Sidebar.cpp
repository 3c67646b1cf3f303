#include "ui/Sidebar.h"

#include "ui/client/EngineLink.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace cordon::ui {
namespace {

constexpr int iconRole = Qt::UserRole;
constexpr int countRole = Qt::UserRole + 1;

void paintCount(QPainter& painter, const QRect& area, int count)
{
    const QString digits = QString::number(count);
    painter.setFont(fontFor(Type::Caption));
    const int high = painter.fontMetrics().height() + 4;
    const int wide = std::max(high, painter.fontMetrics().horizontalAdvance(digits) + 12);
    const QRect pill{area.right() - wide + 4, area.top() + (area.height() - high) / 2, wide, high};
    painter.setPen(Qt::NoPen);
    painter.setBrush(color(Token::Accent));
    painter.drawRoundedRect(pill, high / 2.0, high / 2.0);
    painter.setPen(color(Token::OnAccent));
    painter.drawText(pill, Qt::AlignCenter, digits);
}

class PageDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex&) const override
    {
        return {0, controlHeight() + 4};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const bool current = option.state.testFlag(QStyle::State_Selected);
        painter->save();
        const QRect area = paintItemBackground(*painter, option);
        icon(index.data(iconRole).toString(), current ? Token::Accent : Token::Muted)
            .paint(painter, {area.left(), area.center().y() - 7, 16, 16});
        painter->setFont(fontFor(current ? Type::Strong : Type::Body));
        painter->setPen(color(Token::Text));
        painter->drawText(area.adjusted(28, 0, 0, 0), Qt::AlignVCenter, index.data().toString());
        if (const int count = index.data(countRole).toInt(); count > 0)
            paintCount(*painter, area, count);
        painter->restore();
    }
};

Status statusOf(EngineLink::State state)
{
    if (state == EngineLink::State::Up)
        return {Sidebar::tr("Engine running"), "running", Token::Ok};
    if (state == EngineLink::State::Starting)
        return {Sidebar::tr("Engine starting"), "clock", Token::Muted};
    return {Sidebar::tr("Engine stopped"), "warning", Token::Danger};
}

} // namespace

Sidebar::Sidebar(const EngineLink& link) : m_pages{new QListWidget}
{
    setProperty("look", "sidebar");
    setFixedWidth(std::max(200, 24 * fontMetrics().averageCharWidth()));
    m_pages->setObjectName("pages");
    m_pages->setAccessibleName(tr("Pages"));
    m_pages->setProperty("look", "bare");
    m_pages->setItemDelegate(new PageDelegate{m_pages});
    m_pages->viewport()->setAttribute(Qt::WA_Hover);
    connect(m_pages, &QListWidget::currentRowChanged, this, &Sidebar::currentChanged);

    auto* engine = new Badge{statusOf(link.state())};
    engine->setObjectName("engineStatus");
    connect(&link, &EngineLink::stateChanged, this,
            [engine, &link] { engine->setStatus(statusOf(link.state())); });
    QBoxLayout* brand = row(
        8, {new Glyph{24, QIcon{":/icons/cordon.svg"}}, Grow{new Text{"Cordon", Type::Section}}});
    brand->setContentsMargins(8, 20, 8, 8);
    QBoxLayout* foot = row(0, {engine, Stretch{}});
    foot->setContentsMargins(12, 0, 0, 8);
    fill(this, column(12, {brand, Grow{m_pages}, foot}), 8);
}

void Sidebar::addPage(const QString& iconName, const QString& title)
{
    auto* item = new QListWidgetItem{title, m_pages};
    item->setData(iconRole, iconName);
}

void Sidebar::setCount(int page, int count)
{
    QListWidgetItem* item = m_pages->item(page);
    item->setData(countRole, count);
    item->setData(Qt::AccessibleTextRole,
                  count > 0 ? tr("%1, %Ln waiting", nullptr, count).arg(item->text())
                            : item->text());
}

void Sidebar::setCurrent(int page)
{
    m_pages->setCurrentRow(page);
}

} // namespace cordon::ui
