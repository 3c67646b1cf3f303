#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

class QPushButton;

namespace cordon::ui {

class LiveCall;
class TaskView;
class Text;

/// The guest image: whether there is one, and building it.
class ImagePanel final : public QWidget {
    Q_OBJECT
public:
    explicit ImagePanel(EngineLink& link);

signals:
    /// Whether there is one that is up to date.
    void known(bool ready);

private:
    void take(const Reply& reply);

    bool m_ready = false;
    Text* m_state;
    QPushButton* m_build;
    TaskView* m_task;
    LiveCall* m_call;
};

} // namespace cordon::ui
