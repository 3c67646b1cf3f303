#pragma once

#include "ui/approval/Prompter.h"

#include <QDateTime>
#include <QWidget>

class QPushButton;
class QStackedWidget;

namespace cordon::ui {

class EmptyState;
class EngineState;
class Notice;
class Sidebar;

/// The sidebar and its pages. Closing it stops nothing and answers nothing.
class MainWindow final : public QWidget {
    Q_OBJECT
public:
    /// `engine` must outlive the window.
    explicit MainWindow(EngineState& engine, Prompter::Manner manner = Prompter::Manner::Popup);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addPages();
    void addPage(QWidget* page, const QString& iconName, const QString& title);
    void open(QWidget* page);
    void showEngineState();

    EngineState& m_engine;
    Prompter m_prompter;
    Sidebar* m_sidebar;
    QStackedWidget* m_pages;
    QPushButton* m_restart;
    Notice* m_stale;
    QPushButton* m_start;
    EmptyState* m_absent;
    bool m_wasUp = false;
    /// When the engine went away; null while it is here.
    QDateTime m_staleSince;
};

} // namespace cordon::ui
