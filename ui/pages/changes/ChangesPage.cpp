#include "ui/pages/changes/ChangesPage.h"

#include "ui/pages/changes/ChangesView.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

#include <QComboBox>

namespace cordon::ui {

ChangesPage::ChangesPage(Context& context)
    : m_runs{comboBox("runs", tr("Run"))}, m_view{new ChangesView{context, Qt::Horizontal}},
      m_empty{new EmptyState{"file", {}}}
{
    m_runs->setFixedWidth(420);
    fill(this,
         column(16, {row(8, {Grow{heading(tr("Changes"))}, m_runs}), Grow{m_view}, Grow{m_empty}}),
         24);
    auto* call = new LiveCall{this, context.link(), "changes.runs",
                              [this](const Reply& reply) { take(reply); }};
    connect(&context.engine, &EngineState::recorded, this, [call](const AuditEvent& event) {
        if (event.action.startsWith("sandbox.") || event.action.startsWith("changes."))
            call->refresh();
    });
    connect(m_runs, &QComboBox::currentIndexChanged, this, [this] {
        m_wanted = chosenIn(m_runs);
        m_view->setRun(m_wanted);
    });
    connect(&context.go, &Navigator::toChanges, this, [this, &context, call](const QString& id) {
        m_wanted = id;
        m_listed = {};
        emit context.go.toPage(Page::Changes);
        call->restart();
    });
    take({});
}

void ChangesPage::take(const Reply& reply)
{
    const QList<QJsonObject> runs = objectsOf(reply.result["runs"]);
    m_runs->setVisible(!runs.isEmpty());
    m_view->setVisible(!runs.isEmpty());
    m_empty->setVisible(runs.isEmpty());
    m_empty->setText(reply.ok() ? tr("What a sandbox changes will show here, ready to undo.")
                                : reply.error);
    if (std::exchange(m_listed, reply.result["runs"]) == reply.result["runs"])
        return;
    const QSignalBlocker quiet{m_runs};
    m_runs->clear();
    for (const QJsonObject& run : runs) {
        const bool pending = run["pending"].toBool();
        m_runs->addItem(icon(pending ? "bell" : "sandbox", pending ? Token::Warning : Token::Muted),
                        dotted({textOf(run["sandbox"]), Wording::moment(timeOf(run["started_at"])),
                                pending ? tr("to review") : QString{}}),
                        run["sandbox_id"].toString());
    }
    m_runs->setCurrentIndex(m_wanted.isEmpty() ? 0 : m_runs->findData(m_wanted));
    // A run that starts later must not take the place of the one that is being read.
    if (isVisible() && m_wanted.isEmpty())
        m_wanted = chosenIn(m_runs);
    m_view->setRun(chosenIn(m_runs));
}

} // namespace cordon::ui
