#include "ui/pages/ViolationsPage.h"

#include "ui/models/EngineState.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

#include <QLocale>

namespace cordon::ui {

ViolationsPage::ViolationsPage(EngineState& engine)
    : m_engine{engine}, m_list{new RowList{"violations", tr("Violations"), engine.violations()}}
{
    auto* detail = new EventDetail;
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
                     Grow{contentOrEmpty(engine.violations(), content, empty)}}),
         24);

    const auto refresh = [this, detail, older] {
        older->setVisible(m_engine.hasOlderViolations());
        if (const QModelIndex current = m_list->currentIndex(); current.isValid())
            detail->setEvent(m_engine.violations().records().at(current.row()).latest);
    };
    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, refresh);
    connect(&engine, &EngineState::violationsChanged, this, refresh);
    m_list->keepOneSelected();
}

void ViolationsPage::select(const QString& groupId)
{
    if (const int at = m_engine.violations().rowWith(groupId); at >= 0)
        m_list->setCurrentIndex(m_engine.violations().index(at));
}

QWidget* ViolationsPage::makeTally(const QString& kind)
{
    const Status words = Wording::violation(kind);
    auto* badge = new Badge;
    auto* count = new Text{{}, Type::Title};
    count->setObjectName(kind);
    count->setWordWrap(false);
    connect(&m_engine, &EngineState::violationsChanged, this, [=, this] {
        const int total = m_engine.violationCount(kind);
        count->setText(QLocale{}.toString(total));
        badge->setStatus(
            {words.word, words.icon, total > 0 ? words.tone : Token::Muted, words.explanation});
    });
    return frame("card", column(4, {count, badge}), 12);
}

} // namespace cordon::ui
