#include "ui/pages/changes/ChangeTree.h"

#include <QHeaderView>

namespace cordon::ui {
namespace {

enum ChangeRole { PathRole = Qt::UserRole, PendingRole, RecordRole };

/// Below this, a path is one row, so that no nesting of a guest's making is followed to its end.
constexpr int deepestFolder = 24;

} // namespace

ChangeTree::ChangeTree()
{
    setObjectName("changeTree");
    setAccessibleName(tr("Changed files"));
    setProperty("look", "bare");
    setColumnCount(2);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(16);
    setMinimumWidth(280);
    setTextElideMode(Qt::ElideMiddle);
    setFrameShape(QFrame::NoFrame);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    int widest = 0;
    for (const char* kind : {"created", "changed", "deleted", "renamed"})
        widest =
            std::max(widest, fontMetrics().horizontalAdvance(statusOf({{"change", kind}}).word));
    setColumnWidth(1, widest + 24);
    connect(this, &QTreeWidget::currentItemChanged, this, &ChangeTree::selected);
}

Status ChangeTree::statusOf(const QJsonObject& change)
{
    const QString kind = change["change"].toString();
    if (kind == "created")
        return {tr("New"), "plus", Token::Ok};
    if (kind == "deleted")
        return {tr("Deleted"), "minus", Token::Danger};
    return {kind == "renamed" ? tr("Renamed") : tr("Changed"), "pencil", Token::Accent};
}

QTreeWidgetItem* ChangeTree::itemFor(const QString& path, const QString& top, bool pending)
{
    if (QTreeWidgetItem* known = m_items.value({pending, path}))
        return known;
    const QString above = path.section('/', 0,
                                       std::min(static_cast<int>(path.count('/')) - 1,
                                                static_cast<int>(top.count('/')) + deepestFolder));
    const bool isTop = path == top;
    auto* item = new QTreeWidgetItem{isTop ? invisibleRootItem() : itemFor(above, top, pending)};
    const QString name = inert(isTop ? path.section('/', -1) : path.mid(above.size() + 1));
    item->setText(0, isTop && pending ? tr("%1, not applied yet").arg(name) : name);
    item->setToolTip(0, plainToolTip(inert(path)));
    item->setIcon(0, icon("folder", Token::Muted));
    item->setFirstColumnSpanned(isTop);
    item->setData(0, PathRole, path);
    item->setData(0, PendingRole, pending);
    m_items.insert({pending, path}, item);
    return item;
}

void ChangeTree::setChanges(const QList<QJsonObject>& changes)
{
    if (changes == m_changes)
        return;
    const bool wasEmpty = std::exchange(m_changes, changes).isEmpty();
    const std::pair kept{selectionIsPending(), selectedPath()};
    QSignalBlocker quiet{this};
    clear();
    m_items.clear();
    QTreeWidgetItem* first = nullptr;
    for (const QJsonObject& change : changes) {
        const QString root = change["root"].toString();
        const QString path = change["path"].toString();
        QTreeWidgetItem* item =
            itemFor(path == "." ? root : root + '/' + path, root, change["pending"].toBool());
        const Status status = statusOf(change);
        item->setData(0, RecordRole, change);
        item->setText(1, status.word);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setForeground(1, color(status.tone));
        if (change["type"] == "folder")
            continue;
        item->setIcon(0, change["flag"].isString() ? icon("warning", Token::Warning)
                                                   : icon(status.icon, status.tone));
        first = first == nullptr ? item : first;
    }
    sortItems(0, Qt::AscendingOrder);
    expandAll();
    // A second click must not land on the file that took the place of the one just dealt with.
    setCurrentItem(m_items.value(kept, wasEmpty ? first : nullptr));
    quiet.unblock();
    emit selected();
}

QJsonObject ChangeTree::selectedChange() const
{
    return currentItem() == nullptr ? QJsonObject{}
                                    : currentItem()->data(0, RecordRole).toJsonObject();
}

QString ChangeTree::selectedPath() const
{
    return currentItem() == nullptr ? QString{} : currentItem()->data(0, PathRole).toString();
}

bool ChangeTree::selectionIsPending() const
{
    return currentItem() != nullptr && currentItem()->data(0, PendingRole).toBool();
}

} // namespace cordon::ui
