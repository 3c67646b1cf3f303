#pragma once

#include <QWidget>

namespace cordon::ui {

class EngineState;

/// What runs, what waits and what was blocked. Each figure leads to its page.
class OverviewPage final : public QWidget {
    Q_OBJECT
public:
    explicit OverviewPage(EngineState& engine);

signals:
    void createWanted();
    /// The id is empty for the page as a whole.
    void sandboxWanted(const QString& id);
    void approvalsWanted();
    void violationWanted(const QString& id);

private:
    [[nodiscard]] QLayout* makeFigures();
    [[nodiscard]] QWidget* makeSandboxes();
    [[nodiscard]] QWidget* makeViolations();

    EngineState& m_engine;
};

} // namespace cordon::ui
