#include "ui/pages/violations/ViolationsPage.h"

#include "ui/pages/violations/NextStep.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

#include <QLocale>

namespace cordon::ui {

ViolationsPage::ViolationsPage(Context& context)
    : m_engine{context.engine},
      m_list{new RowList{"violations", tr("Violations"), m_engine.violations()}}
{
    auto* step = new NextStep{context};
    auto* detail = new EventDetail{nullptr, step};
    auto* older = new Text{tr("Only the latest violations are counted. The timeline has them all."),
                           Type::Caption, Token::Muted};
    auto* split = new QWidget;
    fill(split, row(16, {Grow{frame("card", column(0, {m_list}), 4)}, detail}), 0);
    auto* tallies = new QWidget;
    fill(tallies,
         row(16, {Grow{makeTally("egress")}, Grow{makeTally("file_write")},
                  Grow{makeTally("config_tamper")}, Grow{makeTally("command")}}),
         0);
    auto* content = new QWidget;
    fill(content, column(16, {tallies, Grow{split}, older}), 0);
    auto* empty = new EmptyState{"shield-check", tr("Nothing has been blocked.")};
    fill(this,
         column(16, {heading(tr("Violations")),
                     Grow{contentOrEmpty(m_engine.violations(), content, empty)}}),
         24);

    const auto refresh = [this, detail, step, older] {
        older->setVisible(m_engine.hasOlderViolations());
        if (const QModelIndex current = m_list->currentIndex(); current.isValid()) {
            const AuditEvent& latest = m_engine.violations().records().at(current.row()).latest;
            detail->setEvent(latest);
            step->setEvent(latest);
        }
    };
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, refresh);
    connect(&m_engine, &EngineState::violationsChanged, this, refresh);
    connect(&context.go, &Navigator::toViolation, this, [this, &context](const QString& groupId) {
        if (const int at = m_engine.violations().rowWith(groupId); at >= 0)
            m_list->setCurrentIndex(m_engine.violations().index(at));
        emit context.go.toPage(Page::Violations);
    });
    m_list->keepOneSelected();
    refresh();
}

QWidget* ViolationsPage::makeTally(const QString& kind)
{
    const Status words = Wording::violation(kind);
    auto* badge = new Badge;
    auto* count = new Text{{}, Type::Title};
    count->setObjectName(kind);
    count->setWordWrap(false);
    const auto refresh = [=, this] {
        const int total = m_engine.violationCount(kind);
        count->setText(QLocale{}.toString(total));
        badge->setStatus(
            {words.word, words.icon, total > 0 ? words.tone : Token::Muted, words.explanation});
    };
    connect(&m_engine, &EngineState::violationsChanged, this, refresh);
    refresh();
    return frame("card", column(4, {count, badge}), 12);
}

} // namespace cordon::ui
