#pragma once

#include "ui/pages/settings/SettingsFile.h"

#include <QWidget>

namespace cordon::ui {

class Facts;
class TaskView;

/// How long the log keeps things, and backing it up or erasing from it.
class RetentionTab final : public QWidget {
    Q_OBJECT
public:
    explicit RetentionTab(SettingsFile& file);

private:
    void refresh();
    void editPeriods();
    void backUp();
    void askWhatToErase();
    /// `counted` is the result of a dry run with `filter`.
    void confirmErasure(QJsonObject filter, const QJsonObject& counted);

    SettingsFile& m_file;
    Facts* m_periods;
    TaskView* m_task;
};

} // namespace cordon::ui
