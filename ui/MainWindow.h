#pragma once

#include "ui/approval/Prompter.h"
#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

class Tray;
class Workbench;

/// The window as the desktop knows it: its tray icon, its notifications and its popups. Closing it
/// stops nothing and answers nothing.
class MainWindow final : public QWidget {
    Q_OBJECT
public:
    /// `engine` and `preferences` must outlive the window. `safest` is the manner that the desktop
    /// needs: where that is Announce, no preference overrules it.
    MainWindow(EngineState& engine, Preferences& preferences, Programs programs,
               Prompter::Manner safest);
    ~MainWindow() override;

    /// The user asked for it.
    void bringForward();
    /// Whether closing it would leave its icon in a tray.
    [[nodiscard]] bool staysInTray() const;

signals:
    /// It is closed, and leaves no icon.
    void finished();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void build(Page page);
    void quit();

    Context m_context;
    Prompter m_prompter;
    Tray* m_tray;
    Workbench* m_workbench = nullptr;
};

} // namespace cordon::ui
