#include "ui/pages/overview/OverviewPage.h"

#include "ui/client/EngineWords.h"
#include "ui/pages/overview/Chart.h"
#include "ui/pages/overview/LevelsCard.h"
#include "ui/pages/overview/Trends.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

#include <QComboBox>
#include <QLocale>

namespace cordon::ui {
namespace {

/// A count on a card that can be pressed.
class Figure final : public QPushButton {
public:
    Figure(const char* name, Status status)
        : m_status{std::move(status)}, m_badge{new Badge}, m_number{new Text{{}, Type::Figure}}
    {
        setObjectName(name);
        setProperty("look", "card");
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_number->setWordWrap(false);
        fill(this, column(0, {m_badge, m_number}), 16);
        layout()->setContentsMargins(16, 12, 16, 8);
    }

    void setCount(qsizetype count, bool orMore = false)
    {
        m_number->setText(QLocale{}.toString(count) + (orMore ? "+" : ""));
        m_badge->setStatus(
            {m_status.word, m_status.icon, count > 0 ? m_status.tone : Token::Muted});
        setAccessibleName(m_status.word + ": " + m_number->text());
    }

    [[nodiscard]] QSize sizeHint() const override { return layout()->sizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

private:
    Status m_status;
    Badge* m_badge;
    Text* m_number;
};

QWidget* listCard(const QString& title, RowList* list, EmptyState* empty)
{
    QBoxLayout* top = row(0, {new Text{title, Type::Section}});
    top->setContentsMargins(12, 12, 12, 0);
    QWidget* card =
        frame("card", column(8, {top, Grow{contentOrEmpty(*list->model(), list, empty)}}), 4);
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    card->setFixedHeight(list->fontMetrics().height() * 14);
    return card;
}

} // namespace

OverviewPage::OverviewPage(Context& context) : m_engine{context.engine}, m_go{context.go}
{
    const Trends::Widgets& charts = (new Trends{context, this})->widgets();
    QBoxLayout* page =
        column(16, {row(8, {Grow{heading(tr("Overview"))}, charts.span}), makeAlerts(),
                    makeFigures(), row(16, {Grow{makeSandboxes()}, Grow{makeViolations()}}),
                    row(16, {Grow{charts.events}, Grow{charts.violations}}),
                    row(16, {Grow{charts.tokens}, Grow{charts.processor}, Grow{charts.memory}}),
                    new LevelsCard{context}, Stretch{}});
    page->setContentsMargins(24, 24, 24, 24);
    fill(this, column(0, {scrolling(page)}), 0);
}

QWidget* OverviewPage::makeAlerts()
{
    auto* notice =
        new Notice{"alerts", pressing(button("alertEvents", tr("Show events")), this,
                                      [this] { emit m_go.toEvents({{"action", "alert"}}); })};
    const auto refresh = [this, notice] {
        constexpr int mostShown = 3;
        const QList<QJsonObject>& alerts = m_engine.alerts();
        QStringList lines;
        for (const QJsonObject& alert : alerts.last(std::min<qsizetype>(alerts.size(), mostShown)))
            lines.append(tr("%1: %2").arg(Wording::alert(textOf(alert["name"])),
                                          localReason(textOf(alert["message"]))));
        if (alerts.size() > mostShown)
            lines.append(
                tr("%Ln more alert(s)", nullptr, static_cast<int>(alerts.size()) - mostShown));
        notice->say(lines.join(QChar::LineSeparator), Token::Danger);
    };
    connect(&m_engine, &EngineState::alertsChanged, this, refresh);
    QTimer::singleShot(0, this, refresh);
    return notice;
}

QLayout* OverviewPage::makeFigures()
{
    auto* running = new Figure{"runningFigure", {tr("Running"), "sandbox", Token::Ok}};
    auto* waiting = new Figure{"waitingFigure", {tr("Waiting for you"), "bell", Token::Warning}};
    auto* blocked = new Figure{"blockedFigure", {tr("Blocked"), "blocked", Token::Danger}};
    const auto refresh = [=, this] {
        running->setCount(std::ranges::count(m_engine.sandboxes().records(),
                                             Sandbox::State::Running, &Sandbox::state));
        waiting->setCount(m_engine.approvals().rowCount());
        blocked->setCount(m_engine.violationCount(), m_engine.hasOlderViolations());
    };
    for (const auto change : {&EngineState::sandboxesChanged, &EngineState::approvalsChanged,
                              &EngineState::violationsChanged})
        connect(&m_engine, change, this, refresh);
    refresh();
    connect(running, &Figure::clicked, this, [this] { emit m_go.toPage(Page::Sandboxes); });
    connect(waiting, &Figure::clicked, this, [this] { emit m_go.toPage(Page::Approvals); });
    connect(blocked, &Figure::clicked, this, [this] { emit m_go.toPage(Page::Violations); });
    return row(16, {Grow{running}, Grow{waiting}, Grow{blocked}});
}

QWidget* OverviewPage::makeSandboxes()
{
    auto* list = new RowList{"overviewSandboxes", tr("Sandboxes"), m_engine.sandboxes()};
    connect(list, &RowList::chosen, this, [this](int at) {
        emit m_go.toSandbox(m_engine.sandboxes().records().at(at).id, SandboxTab::Summary);
    });
    QPushButton* create = button("overviewCreate", tr("Create sandbox"), "primary");
    connect(create, &QPushButton::clicked, &m_go, &Navigator::toNewSandbox);
    enableWhileUp(create, m_engine.link());
    return listCard(tr("Sandboxes"), list,
                    new EmptyState{"sandbox", tr("No sandboxes yet."), create});
}

QWidget* OverviewPage::makeViolations()
{
    auto* list = new RowList{"overviewViolations", tr("Recently blocked"), m_engine.violations()};
    connect(list, &RowList::chosen, this,
            [this](int at) { emit m_go.toViolation(m_engine.violations().records().at(at).id); });
    return listCard(tr("Recently blocked"), list,
                    new EmptyState{"shield-check", tr("Nothing has been blocked.")});
}

} // namespace cordon::ui
