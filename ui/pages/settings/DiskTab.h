#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

class LiveCall;
class Table;
class TaskView;

/// What Cordon keeps on the disk, and freeing some of it.
class DiskTab final : public QWidget {
    Q_OBJECT
public:
    explicit DiskTab(EngineLink& link);

private:
    void take(const Reply& reply);
    void prune(bool stopped);
    void confirmRemovalOfStopped();

    Table* m_table;
    TaskView* m_task;
    QPushButton* m_free;
    QPushButton* m_removeStopped;
    LiveCall* m_call;
    QStringList m_stopped;
};

} // namespace cordon::ui
