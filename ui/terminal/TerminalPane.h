#pragma once

#include "ui/client/Records.h"

#include <QWidget>

class QPushButton;
class QStackedWidget;
class QTabBar;

namespace cordon::ui {

class EmptyState;
class EngineState;
class Notice;

/// The terminals of one sandbox: its own command, and shells beside it.
class TerminalPane final : public QWidget {
    Q_OBJECT
public:
    /// `program` is cordon-screen.
    TerminalPane(EngineState& engine, QString sandboxId, QString program);

    /// Joining gives the command this view's size, so it is never done unasked to one that may be
    /// in a terminal of the user's.
    void join();
    [[nodiscard]] bool isIdle() const;

private:
    void open(const QString& title, const QString& method, QJsonObject params);
    void closeCurrent();
    void refresh();

    EngineState& m_engine;
    QString m_sandboxId;
    QString m_program;
    QTabBar* m_titles;
    QStackedWidget* m_views;
    QPushButton* m_join;
    QPushButton* m_again;
    QPushButton* m_shell;
    QPushButton* m_close;
    EmptyState* m_empty;
};

} // namespace cordon::ui
