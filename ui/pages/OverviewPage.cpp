#include "ui/pages/OverviewPage.h"

#include "ui/models/EngineState.h"
#include "ui/widgets/ActivityChart.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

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
        fill(this, column(4, {m_badge, m_number}), 16);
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
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return card;
}

} // namespace

OverviewPage::OverviewPage(EngineState& engine) : m_engine{engine}
{
    auto* lists = new QWidget;
    fill(lists, row(16, {Grow{makeSandboxes()}, Grow{makeViolations()}}), 0);
    QBoxLayout* page = column(
        16, {heading(tr("Overview")), makeFigures(), Grow{new ActivityChart{engine}}, Grow{lists}});
    page->setContentsMargins(24, 24, 24, 24);
    fill(this, column(0, {scrolling(page)}), 0);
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
    connect(running, &Figure::clicked, this, [this] { emit sandboxWanted({}); });
    connect(waiting, &Figure::clicked, this, &OverviewPage::approvalsWanted);
    connect(blocked, &Figure::clicked, this, [this] { emit violationWanted({}); });
    return row(16, {Grow{running}, Grow{waiting}, Grow{blocked}});
}

QWidget* OverviewPage::makeSandboxes()
{
    auto* list = new RowList{"overviewSandboxes", tr("Sandboxes"), m_engine.sandboxes()};
    connect(list, &RowList::chosen, this,
            [this](int at) { emit sandboxWanted(m_engine.sandboxes().records().at(at).id); });
    QPushButton* create = button("overviewCreate", tr("Create sandbox"), "primary");
    connect(create, &QPushButton::clicked, this, &OverviewPage::createWanted);
    enableWhileUp(create, m_engine.link());
    return listCard(tr("Sandboxes"), list,
                    new EmptyState{"sandbox", tr("No sandboxes yet."), create});
}

QWidget* OverviewPage::makeViolations()
{
    auto* list = new RowList{"overviewViolations", tr("Recently blocked"), m_engine.violations()};
    connect(list, &RowList::chosen, this,
            [this](int at) { emit violationWanted(m_engine.violations().records().at(at).id); });
    return listCard(tr("Recently blocked"), list,
                    new EmptyState{"shield-check", tr("Nothing has been blocked.")});
}

} // namespace cordon::ui
