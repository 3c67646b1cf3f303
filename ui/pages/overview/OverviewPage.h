#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

/// What runs, what waits and what was blocked. Each figure leads to its page or its events.
class OverviewPage final : public QWidget {
    Q_OBJECT
public:
    explicit OverviewPage(Context& context);

private:
    [[nodiscard]] QWidget* makeAlerts();
    [[nodiscard]] QLayout* makeFigures();
    [[nodiscard]] QWidget* makeSandboxes();
    [[nodiscard]] QWidget* makeViolations();

    EngineState& m_engine;
    Navigator& m_go;
};

} // namespace cordon::ui
