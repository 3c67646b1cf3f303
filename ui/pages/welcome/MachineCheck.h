#pragma once

#include "ui/client/EngineLink.h"

#include <QWidget>

namespace cordon::ui {

/// The engine's checks of this computer, each with its remedy.
class MachineCheck final : public QWidget {
    Q_OBJECT
public:
    explicit MachineCheck(EngineLink& link);

signals:
    void known(bool fit);

private:
    void take(const Reply& reply);

    QWidget* m_lines;
    QWidget* m_again = nullptr;
};

} // namespace cordon::ui
