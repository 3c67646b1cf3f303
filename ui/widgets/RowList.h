#pragma once

#include <QListView>

class QPainter;

namespace cordon::ui {

class RowModel;

/// Paints the selection and the focus ring of a list's item. Returns the room left for content.
QRect paintItemBackground(QPainter& painter, const QStyleOptionViewItem& option);

/// Two-line rows of a RowModel, which must outlive it.
class RowList final : public QListView {
    Q_OBJECT
public:
    RowList(const char* name, const QString& accessibleName, RowModel& model);

    /// For a list that has a detail beside it: selects the first row whenever none is.
    void keepOneSelected();

    [[nodiscard]] QSize sizeHint() const override { return minimumSizeHint(); }

signals:
    /// By a click or by Enter.
    void chosen(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace cordon::ui
