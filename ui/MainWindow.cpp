#include "ui/MainWindow.h"

#include "ui/Workbench.h"
#include "ui/desktop/Preferences.h"
#include "ui/desktop/Tray.h"
#include "ui/desktop/ViolationNews.h"
#include "ui/widgets/Parts.h"

#include <QShortcut>

namespace cordon::ui {

MainWindow::MainWindow(EngineState& engine, Preferences& preferences, Programs programs,
                       Prompter::Manner safest)
    : m_context{engine, preferences, std::move(programs)}, m_prompter{engine, safest},
      m_tray{new Tray{engine, this}}
{
    setWindowTitle("Cordon");
    setMinimumSize(960, 600);
    resize(1200, 760);
    fill(this, column(0, {}), 0);
    build(Page::Overview);

    const auto follow = [this, &preferences, safest](Preferences::Choice choice) {
        if (choice == Preferences::Requests) {
            m_prompter.setManner(preferences.get(choice) == "popup" ? safest
                                                                    : Prompter::Manner::Announce);
        } else if (choice == Preferences::Language) {
            build(Page::Settings);
            if (m_context.link().isUp())
                m_context.engine.load();
        }
    };
    // Later, since the control that made the change is among those that are replaced.
    connect(&preferences, &Preferences::changed, this, follow, Qt::QueuedConnection);
    follow(Preferences::Requests);

    auto* news = new ViolationNews{engine,
                                   [this, &preferences] {
                                       return preferences.get(Preferences::TellViolations)
                                              && !isActiveWindow();
                                   },
                                   this};
    connect(news, &ViolationNews::chosen, this, [this] {
        emit m_context.go.toPage(Page::Violations);
        bringForward();
    });
    connect(&m_context.go, &Navigator::toRequest, &m_prompter, &Prompter::review);
    connect(m_tray, &Tray::reviewWanted, &m_prompter, &Prompter::review);
    connect(m_tray, &Tray::openWanted, this, &MainWindow::bringForward);
    connect(m_tray, &Tray::quitWanted, this, &MainWindow::quit);
    new QShortcut{Qt::CTRL | Qt::Key_Q, this, this, &MainWindow::quit};
    new QShortcut{Qt::CTRL | Qt::Key_W, this, this, &QWidget::close};
}

MainWindow::~MainWindow()
{
    delete m_workbench;
}

void MainWindow::build(Page page)
{
    delete m_workbench;
    m_workbench = new Workbench{m_context};
    layout()->addWidget(m_workbench);
    m_workbench->open(page);
    m_tray->refresh();
}

void MainWindow::bringForward()
{
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
}

bool MainWindow::staysInTray() const
{
    return m_context.preferences.get(Preferences::StayInTray) && Tray::isSystemTrayAvailable();
}

void MainWindow::closeEvent(QCloseEvent*)
{
    if (!staysInTray())
        quit();
}

void MainWindow::quit()
{
    // Quitting closes every window, and closing the popup would deny its request.
    m_prompter.retire();
    m_tray->hide();
    hide();
    emit finished();
}

} // namespace cordon::ui
