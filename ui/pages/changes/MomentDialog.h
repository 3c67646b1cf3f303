#pragma once

#include "ui/widgets/FormDialog.h"

namespace cordon::ui {

class Table;

/// Picks one of a run's changes to files, for going back to just before it.
class MomentDialog final : public FormDialog {
    Q_OBJECT
public:
    /// `chosen` gets the `to` of changes.undo.
    MomentDialog(QWidget* parent, EngineLink& link, QString run,
                 const std::function<void(qint64)>& chosen);

private:
    void loadOlder();

    EngineLink& m_link;
    QString m_run;
    Table* m_table;
    QPushButton* m_older;
};

} // namespace cordon::ui
