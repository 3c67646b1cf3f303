#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

class QComboBox;

namespace cordon::ui {

class ChangesView;
class EmptyState;

/// The changes of any run that Cordon still has a record of.
class ChangesPage final : public QWidget {
    Q_OBJECT
public:
    explicit ChangesPage(Context& context);

private:
    void take(const Reply& reply);

    /// Empty until the user picks one: the newest.
    QString m_wanted;
    QJsonValue m_listed;
    QComboBox* m_runs;
    ChangesView* m_view;
    EmptyState* m_empty;
};

} // namespace cordon::ui
