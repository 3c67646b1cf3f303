#pragma once

#include "ui/models/Wording.h"

#include <QJsonObject>
#include <QTreeWidget>

namespace cordon::ui {

/// A run's changes under their folders.
class ChangeTree final : public QTreeWidget {
    Q_OBJECT
public:
    ChangeTree();

    /// Those of changes.list. The selection stays on its path, or else goes to the first change.
    void setChanges(const QList<QJsonObject>& changes);
    /// Empty for a folder that did not itself change.
    [[nodiscard]] QJsonObject selectedChange() const;
    /// Whole, and empty if nothing is selected.
    [[nodiscard]] QString selectedPath() const;
    /// Of a change, or of all those in a folder: whether it waits to be applied.
    [[nodiscard]] bool selectionIsPending() const;

    [[nodiscard]] static Status statusOf(const QJsonObject& change);

signals:
    void selected();

private:
    QTreeWidgetItem* itemFor(const QString& path, const QString& top, bool pending);

    QList<QJsonObject> m_changes;
    /// By whether it is pending, and its path.
    QHash<std::pair<bool, QString>, QTreeWidgetItem*> m_items;
};

} // namespace cordon::ui
