#include "ui/Workbench.h"

#include "ui/Sidebar.h"
#include "ui/desktop/Preferences.h"
#include "ui/pages/approvals/ApprovalsPage.h"
#include "ui/pages/changes/ChangesPage.h"
#include "ui/pages/overview/OverviewPage.h"
#include "ui/pages/rules/RulesPage.h"
#include "ui/pages/sandboxes/SandboxesPage.h"
#include "ui/pages/settings/SettingsPage.h"
#include "ui/pages/timeline/TimelinePage.h"
#include "ui/pages/violations/ViolationsPage.h"
#include "ui/pages/welcome/WelcomePage.h"
#include "ui/widgets/Parts.h"

#include <QShortcut>
#include <QStackedWidget>

namespace cordon::ui {
namespace {

/// Takes the room that it is given. A plain stack measures every page at each change in one.
class PageStack final : public QStackedWidget {
public:
    [[nodiscard]] QSize sizeHint() const override { return {0, 0}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {0, 0}; }
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }
};

} // namespace

Workbench::Workbench(Context& context)
    : m_context{context}, m_sidebar{new Sidebar{context.link()}}, m_pages{new PageStack},
      m_restart{button("restartEngine", tr("Start engine"), "primary")},
      m_stale{new Notice{"stale", m_restart}},
      m_start{button("startEngine", tr("Start engine"), "primary")},
      m_absent{new EmptyState{"power", {}, m_start}}
{
    auto* unwritable = new Notice{"unwritable"};
    Notice* complaint = dismissible("complaint");
    for (Notice* banner : {m_stale, unwritable, complaint}) {
        banner->setProperty("look", "strip");
        banner->layout()->setContentsMargins(24, 12, 24, 12);
    }
    fill(this,
         row(0, {m_sidebar, Grow{holding(column(0, {m_stale, unwritable, complaint, Grow{m_pages},
                                                    Grow{m_absent}}))}}),
         0);
    connect(m_sidebar, &Sidebar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    addPages();

    EngineState& engine = context.engine;
    const auto showLogState = [&engine, unwritable] {
        const QString words = tr("The audit log cannot be written, so the sandboxes’ actions wait.")
                              + ' ' + engine.logProblem();
        unwritable->say(engine.logProblem().isEmpty() ? QString{} : words, Token::Danger);
    };
    const auto showCount = [this, &engine] {
        m_sidebar->setCount(static_cast<int>(Page::Approvals), engine.approvals().rowCount());
    };
    connect(&engine, &EngineState::logProblemChanged, this, showLogState);
    connect(&engine, &EngineState::approvalsChanged, this, showCount);
    connect(&context.link(), &EngineLink::stateChanged, this, &Workbench::showEngineState);
    connect(&context.go, &Navigator::toPage, this, &Workbench::open);
    connect(&context.go, &Navigator::complain, this,
            [complaint](const QString& words) { complaint->say(words, Token::Danger); });
    connect(&context.go, &Navigator::inform, this,
            [complaint](const QString& words) { complaint->say(words, Token::Accent); });
    for (QPushButton* start : {m_start, m_restart})
        connect(start, &QPushButton::clicked, &context.link(), &EngineLink::start);
    new QShortcut{QKeySequence::New, this, &context.go, &Navigator::toNewSandbox};
    showLogState();
    showCount();
    showEngineState();
}

void Workbench::addPages()
{
    addPage(makeFirstPage(), "overview", tr("Overview"));
    addPage(new SandboxesPage{m_context}, "sandbox", tr("Sandboxes"));
    addPage(new ApprovalsPage{m_context}, "bell", tr("Approvals"));
    addPage(new ViolationsPage{m_context}, "shield", tr("Violations"));
    addPage(new TimelinePage{m_context}, "clock", tr("Timeline"));
    addPage(new ChangesPage{m_context}, "file", tr("Changes"));
    addPage(new RulesPage{m_context}, "rules", tr("Rules"));
    addPage(new SettingsPage{m_context}, "settings", tr("Settings"));
}

QWidget* Workbench::makeFirstPage()
{
    auto* both = new QStackedWidget;
    auto* welcome = new WelcomePage{m_context};
    both->addWidget(new OverviewPage{m_context});
    both->addWidget(welcome);
    both->setCurrentIndex(m_context.preferences.get(Preferences::Welcomed) ? 0 : 1);
    connect(welcome, &WelcomePage::done, this, [this, both] {
        m_context.preferences.set(Preferences::Welcomed, true);
        both->setCurrentIndex(0);
    });
    connect(&m_context.go, &Navigator::toWelcome, this, [this, both] {
        both->setCurrentIndex(1);
        open(Page::Overview);
    });
    return both;
}

void Workbench::addPage(QWidget* page, const QString& iconName, const QString& title)
{
    const int at = m_pages->addWidget(page);
    m_sidebar->addPage(iconName, title);
    new QShortcut{QKeySequence{"Ctrl+" + QString::number(at + 1)}, this, this,
                  [this, at] { m_sidebar->setCurrent(at); }};
}

void Workbench::open(Page page)
{
    m_sidebar->setCurrent(static_cast<int>(page));
}

void Workbench::showEngineState()
{
    const EngineLink& link = m_context.link();
    const bool starting = link.state() == EngineLink::State::Starting;
    const bool wasUp = link.isUp() || link.lostAt().isValid();
    QStringList words{starting ? tr("Starting the engine…") : tr("The engine is not running.")};
    if (!link.failure().isEmpty())
        words.append(link.failure());
    m_absent->setText(words.join(' '));
    words.append(tr("What you see dates from %1. Sandboxes keep running, with their gates closed.")
                     .arg(Wording::moment(link.lostAt())));
    m_stale->say(wasUp && !link.isUp() ? words.join(' ') : QString{}, Token::Warning);

    m_pages->setVisible(wasUp);
    m_absent->setVisible(!wasUp);
    m_start->setVisible(!starting);
    m_restart->setEnabled(!starting);
}

} // namespace cordon::ui
