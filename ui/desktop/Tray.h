#pragma once

#include <QMenu>
#include <QSystemTrayIcon>

namespace cordon::ui {

class EngineState;

/// The icon in the desktop's tray, with the count of the requests that wait.
class Tray final : public QSystemTrayIcon {
    Q_OBJECT
public:
    Tray(EngineState& engine, QObject* parent);

    /// After a change of language.
    void refresh();

signals:
    void openWanted();
    void reviewWanted(const QString& approvalId);
    void quitWanted();

private:
    EngineState& m_engine;
    QMenu m_menu;
    QAction* m_open;
    QAction* m_review;
    QAction* m_quit;
    /// Qt caches the pictures of each new icon apart.
    QIcon m_logo{":/icons/cordon.svg"};
    int m_drawn = -1;
};

} // namespace cordon::ui
