#include "ui/pages/TimelinePage.h"

#include "ui/models/EngineState.h"
#include "ui/models/EventModel.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/Parts.h"

#include <QComboBox>
#include <QFileDialog>

namespace cordon::ui {
namespace {

constexpr int maxFilterChoices = 300;

} // namespace

TimelinePage::TimelinePage(EngineState& engine)
    : m_engine{engine}, m_events{new EventModel{engine, this}},
      m_table{new EventTable{"events", tr("Timeline"), *m_events, EventTable::Scope::AllSandboxes}},
      m_filter{comboBox()}, m_export{button("export", tr("Export…"))},
      m_clear{button("clearFilter", tr("Clear filter"))},
      m_newest{button("newest", tr("Back to the newest"), "quiet")},
      m_older{button("older", tr("Show older"), "quiet")},
      m_empty{new EmptyState{"clock", {}, m_clear}},
      m_extent{new Text{{}, Type::Caption, Token::Muted}}
{
    setObjectName("timeline");
    QPushButton* dismiss = iconButton("dismiss", "close", tr("Dismiss"));
    m_notice = new Notice{"timelineNotice", dismiss};
    connect(dismiss, &QPushButton::clicked, m_notice, &QWidget::hide);
    fill(this, column(16, {makeToolbar(), m_notice, Grow{makeContent()}}), 24);

    connect(m_events, &EventModel::changed, this, &TimelinePage::refresh);
    connect(m_events, &EventModel::failed, this,
            [this](const QString& error) { m_notice->say(error, Token::Danger); });
    // A sandbox that is gone still has its events.
    connect(m_events, &EventModel::rowsInserted, this, [this](const auto&, int first, int last) {
        for (int at = first; at <= last; ++at)
            offerSandbox(m_events->events().at(at).sandbox);
    });
    connect(&engine, &EngineState::sandboxesChanged, this, [this] {
        for (const Sandbox& sandbox : m_engine.sandboxes().records())
            offerSandbox(sandbox.name);
    });
    m_events->show({});
}

QLayout* TimelinePage::makeToolbar()
{
    m_filter->setObjectName("filter");
    m_filter->setAccessibleName(tr("Show the events of"));

    m_filter->setFixedWidth(220);
    m_filter->addItem(tr("All sandboxes"), QString{});
    QPushButton* every = button("everyRequest", tr("Show each request"), "quiet");
    every->setCheckable(true);
    connect(every, &QPushButton::toggled, this, [this, every](bool each) {
        every->setText(each ? tr("Group requests") : tr("Show each request"));
        m_events->setBundling(!each);
    });
    connect(m_older, &QPushButton::clicked, m_events, &EventModel::loadOlder);
    m_export->setIcon(icon("export"));
    for (QWidget* control : QWidgetList{m_filter, m_export, m_clear, m_newest, m_older, every})
        enableWhileUp(control, m_engine.link());
    connect(m_filter, &QComboBox::currentIndexChanged, this,
            [this] { m_events->show(m_filter->currentData().toString()); });
    connect(m_clear, &QPushButton::clicked, this, [this] { m_filter->setCurrentIndex(0); });
    connect(m_newest, &QPushButton::clicked, this, [this] { m_events->show(m_events->sandbox()); });
    connect(m_export, &QPushButton::clicked, this, &TimelinePage::chooseExportFile);
    return row(8, {Grow{heading(tr("Timeline"))}, every, m_filter, m_export});
}

QWidget* TimelinePage::makeContent()
{
    QPushButton* close = iconButton("closeDetail", "close", tr("Close the detail"));
    m_detail = new EventDetail{close};
    m_detail->hide();
    connect(close, &QPushButton::clicked, m_table, &QTableView::clearSelection);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &TimelinePage::showSelection);
    connect(m_events, &EventModel::modelReset, m_detail, &QWidget::hide);

    m_extent->setWordWrap(false);
    m_extent->setMinimumHeight(controlHeight());
    QBoxLayout* foot = row(8, {Grow{m_extent}, m_older, m_newest});
    foot->setContentsMargins(12, 0, 0, 0);
    auto* content = new QWidget;
    fill(content, row(16, {Grow{frame("card", column(0, {Grow{m_table}, foot}), 2)}, m_detail}), 0);
    return contentOrEmpty(*m_events, content, m_empty);
}

void TimelinePage::refresh()
{
    const bool filtered = !m_events->sandbox().isEmpty();
    const int count = m_events->eventCount();
    if (m_events->isLoading())
        m_empty->setText(tr("Loading…"));
    else
        m_empty->setText(filtered ? tr("No results for this filter.") : tr("No events yet."));
    m_clear->setVisible(filtered && !m_events->isLoading());
    m_older->setVisible(m_events->hasOlder());
    m_newest->setVisible(!m_events->isLive());
    if (!m_events->isLive())
        m_extent->setText(tr("Showing older events. New ones are not added."));
    else if (m_events->hasOlder())
        m_extent->setText(tr("The latest %Ln event(s)", nullptr, count));
    else
        m_extent->setText(tr("%Ln event(s)", nullptr, count));
}

void TimelinePage::offerSandbox(const QString& name)
{
    if (!name.isEmpty() && m_filter->count() < maxFilterChoices && m_filter->findData(name) < 0)
        m_filter->addItem(name, name);
}

void TimelinePage::showSelection()
{
    const QModelIndexList cells = m_table->selectionModel()->selectedIndexes();
    if (cells.isEmpty())
        return m_detail->hide();
    const AuditEvent& event = m_events->events().at(cells.first().row());
    if (const Bundle& bundle = m_events->bundles().at(cells.first().row()); bundle.events > 1)
        m_detail->setBundle(event, bundle);
    else
        m_detail->setEvent(event);
    m_detail->show();
}

void TimelinePage::chooseExportFile()
{
    const QString scope = m_events->sandbox().isEmpty() ? "timeline" : m_events->sandbox();
    auto* chooser = new QFileDialog{this, tr("Export the timeline"), QDir::homePath(),
                                    tr("JSON Lines (*.jsonl)")};
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix("jsonl");
    chooser->selectFile(
        QString{"cordon-%1-%2.jsonl"}.arg(scope, QDate::currentDate().toString(Qt::ISODate)));
    connect(chooser, &QFileDialog::fileSelected, this, &TimelinePage::exportTo);
    chooser->open();
}

void TimelinePage::exportTo(const QString& file)
{
    QJsonObject params{{"format", "jsonl"}, {"output", file}};
    if (!m_events->sandbox().isEmpty())
        params["sandbox"] = m_events->sandbox();
    m_notice->say(tr("Exporting…"), Token::Muted);
    m_engine.link().call("audit.export", params, this, [this, file](const Reply& reply) {
        if (!reply.ok())
            return m_notice->say(reply.error, Token::Danger);
        const int count = reply.result["events"].toInt();
        m_notice->say(tr("Exported %Ln event(s) to %1.", nullptr, count).arg(inert(file)),
                      Token::Ok);
    });
}

} // namespace cordon::ui
