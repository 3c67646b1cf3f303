#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

class LiveCall;
class Table;
class TaskView;

/// The images, and the agents that are installed for sandboxes.
class ImagesTab final : public QWidget {
    Q_OBJECT
public:
    explicit ImagesTab(EngineLink& link);

private:
    void take(const Reply& reply);
    void install();

    Table* m_agents;
    TaskView* m_task;
    LiveCall* m_call;
};

} // namespace cordon::ui
