#include "ui/MainWindow.h"

#include "ui/Sidebar.h"
#include "ui/models/EngineState.h"
#include "ui/pages/ApprovalsPage.h"
#include "ui/pages/OverviewPage.h"
#include "ui/pages/SandboxesPage.h"
#include "ui/pages/TimelinePage.h"
#include "ui/pages/ViolationsPage.h"
#include "ui/widgets/Parts.h"

#include <QShortcut>
#include <QStackedWidget>

namespace cordon::ui {

MainWindow::MainWindow(EngineState& engine, Prompter::Manner manner)
    : m_engine{engine}, m_prompter{engine, manner}, m_sidebar{new Sidebar{engine.link()}},
      m_pages{new QStackedWidget},
      m_restart{button("restartEngine", tr("Start engine"), "primary")},
      m_stale{new Notice{"stale", m_restart}},
      m_start{button("startEngine", tr("Start engine"), "primary")},
      m_absent{new EmptyState{"power", {}, m_start}}
{
    setWindowTitle("Cordon");
    setMinimumSize(960, 600);
    resize(1200, 760);
    m_stale->setProperty("look", "strip");
    m_stale->layout()->setContentsMargins(24, 12, 24, 12);
    auto* content = new QWidget;
    fill(content, column(0, {m_stale, Grow{m_pages}, Grow{m_absent}}), 0);
    fill(this, row(0, {m_sidebar, Grow{content}}), 0);
    connect(m_sidebar, &Sidebar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    addPages();

    for (QPushButton* start : {m_start, m_restart})
        connect(start, &QPushButton::clicked, &engine.link(), &EngineLink::start);
    connect(&engine.link(), &EngineLink::stateChanged, this, &MainWindow::showEngineState);
    for (const Qt::Key key : {Qt::Key_Q, Qt::Key_W})
        new QShortcut{Qt::CTRL | key, this, this, &QWidget::close};
    showEngineState();
}

void MainWindow::addPages()
{
    auto* overview = new OverviewPage{m_engine};
    auto* sandboxes = new SandboxesPage{m_engine};
    auto* approvals = new ApprovalsPage{m_engine};
    auto* violations = new ViolationsPage{m_engine};
    addPage(overview, "overview", tr("Overview"));
    addPage(sandboxes, "sandbox", tr("Sandboxes"));
    addPage(approvals, "bell", tr("Approvals"));
    addPage(violations, "shield", tr("Violations"));
    addPage(new TimelinePage{m_engine}, "clock", tr("Timeline"));
    open(overview);

    const auto create = [this, sandboxes] {
        open(sandboxes);
        sandboxes->openCreateDialog();
    };
    new QShortcut{QKeySequence::New, this, this, create};
    connect(overview, &OverviewPage::createWanted, this, create);
    connect(overview, &OverviewPage::sandboxWanted, this, [this, sandboxes](const QString& id) {
        sandboxes->select(id);
        open(sandboxes);
    });
    connect(overview, &OverviewPage::violationWanted, this, [this, violations](const QString& id) {
        violations->select(id);
        open(violations);
    });
    connect(overview, &OverviewPage::approvalsWanted, this, [this, approvals] { open(approvals); });
    connect(approvals, &ApprovalsPage::reviewWanted, &m_prompter, &Prompter::review);
    connect(&m_engine, &EngineState::approvalsChanged, this, [this, approvals] {
        m_sidebar->setCount(m_pages->indexOf(approvals), m_engine.approvals().rowCount());
    });
}

void MainWindow::addPage(QWidget* page, const QString& iconName, const QString& title)
{
    const int number = m_pages->addWidget(page) + 1;
    m_sidebar->addPage(iconName, title);
    new QShortcut{QKeySequence{"Ctrl+" + QString::number(number)}, this, this,
                  [this, page] { open(page); }};
}

void MainWindow::open(QWidget* page)
{
    m_sidebar->setCurrent(m_pages->indexOf(page));
}

void MainWindow::showEngineState()
{
    const EngineLink& link = m_engine.link();
    const bool starting = link.state() == EngineLink::State::Starting;
    m_wasUp = m_wasUp || link.isUp();
    if (link.isUp())
        m_staleSince = {};
    else if (m_staleSince.isNull())
        m_staleSince = QDateTime::currentDateTime();

    QStringList words{starting ? tr("Starting the engine…") : tr("The engine is not running.")};
    if (!link.failure().isEmpty())
        words.append(link.failure());
    m_absent->setText(words.join(' '));
    words.append(tr("What you see dates from %1. Sandboxes keep running, with their gates closed.")
                     .arg(Wording::moment(m_staleSince)));
    m_stale->say(m_wasUp && !link.isUp() ? words.join(' ') : QString{}, Token::Warning);

    m_pages->setVisible(m_wasUp);
    m_absent->setVisible(!m_wasUp);
    m_start->setVisible(!starting);
    m_restart->setEnabled(!starting);
}

void MainWindow::closeEvent(QCloseEvent*)
{
    // Quitting closes every window, and closing the popup would deny its request.
    m_prompter.retire();
}

} // namespace cordon::ui
