#include "ui/pages/timeline/TimelinePage.h"

#include "ui/models/EventModel.h"
#include "ui/pages/timeline/DensityStrip.h"
#include "ui/pages/timeline/FilterBar.h"
#include "ui/pages/timeline/Integrity.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/TaskView.h"

#include <QMenu>

namespace cordon::ui {

TimelinePage::TimelinePage(Context& context)
    : m_context{context}, m_events{new EventModel{context.engine, this}},
      m_table{new EventTable{"events", tr("Timeline"), *m_events, EventTable::Scope::AllSandboxes}},
      m_filters{new FilterBar{context.engine}}, m_strip{new DensityStrip{context}},
      m_clear{button("clearFilter", tr("Clear filter"))},
      m_newest{button("newest", tr("Back to the newest"), "quiet")},
      m_older{button("older", tr("Show older"), "quiet")},
      m_empty{new EmptyState{"clock", {}, m_clear}}, m_notice{dismissible("timelineNotice")},
      m_export{new TaskView{"exportNotice", context.link()}}, m_extent{caption()}
{
    setObjectName("timeline");
    fill(this,
         column(12,
                {makeToolbar(), m_notice, m_export, m_filters, makeStrip(), Grow{makeContent()}}),
         24);

    connect(m_events, &EventModel::changed, this, &TimelinePage::refresh);
    connect(m_events, &EventModel::failed, this,
            [this](const QString& error) { m_notice->say(error, Token::Danger); });
    connect(m_events, &EventModel::rowsInserted, this, [this](const auto&, int first, int last) {
        for (int at = first; at <= last; ++at)
            m_filters->offerSandbox(m_events->events().at(at).sandbox);
    });
    connect(m_filters, &FilterBar::changed, this, &TimelinePage::applyFilter);
    connect(m_strip, &DensityStrip::periodChanged, this, &TimelinePage::applyFilter);
    connect(m_clear, &QPushButton::clicked, this, [this] { setFilter({}); });
    connect(m_newest, &QPushButton::clicked, this, &TimelinePage::applyFilter);
    connect(m_older, &QPushButton::clicked, m_events, &EventModel::loadOlder);
    connect(&context.go, &Navigator::toEvents, this, [this](const QJsonObject& wanted) {
        setFilter(wanted);
        emit m_context.go.toPage(Page::Timeline);
    });
    for (QWidget* control : QWidgetList{m_clear, m_newest, m_older, m_strip->parentWidget()})
        enableWhileUp(control, context.link());
    applyFilter();
}

QLayout* TimelinePage::makeToolbar()
{
    auto* integrity = new Integrity{m_context};
    connect(integrity, &Integrity::judged, m_notice, &Notice::say);
    QPushButton* save = button("export", tr("Export"), "menu");
    save->setIcon(icon("export"));
    auto* formats = new QMenu{this};
    const auto offer = [&](const QString& format, const QString& extension, const QString& words) {
        formats->addAction(words, this, [=, this] { exportAs(format, extension); })
            ->setObjectName("export-" + format);
    };
    offer("pdf", "pdf", tr("Report, as PDF…"));
    offer("html", "html", tr("Report, as HTML…"));
    formats->addSeparator();
    offer("jsonl", "jsonl", tr("Events with their proofs (JSON Lines)…"));
    offer("csv", "csv", tr("For a spreadsheet (CSV)…"));
    offer("ocsf", "ocsf.jsonl", tr("For a security data lake (OCSF)…"));
    offer("cef", "cef", tr("For a SIEM (CEF)…"));
    save->setMenu(formats);
    const auto follow = [this, save] {
        save->setEnabled(m_context.link().isUp() && !m_export->isRunning());
    };
    connect(m_export, &TaskView::runningChanged, this, follow);
    connect(&m_context.link(), &EngineLink::stateChanged, this, follow);
    return row(8, {Grow{heading(tr("Timeline"))}, integrity, save});
}

QWidget* TimelinePage::makeStrip()
{
    QPushButton* in = pressing(iconButton("zoomIn", "plus", tr("Zoom in")), this, [this] {
        m_strip->zoom(0.5, m_strip->period().until.isValid() ? 0.5 : 1);
    });
    QPushButton* out = pressing(iconButton("zoomOut", "minus", tr("Zoom out")), this,
                                [this] { m_strip->zoom(2, 0.5); });
    QPushButton* all = pressing(button("allTime", tr("All time"), "quiet"), this,
                                [this] { m_strip->setPeriod({}); });
    connect(m_events, &EventModel::modelReset, this, [this, out, all] {
        for (QPushButton* back : {out, all})
            back->setEnabled(m_strip->period() != Period{});
    });
    QBoxLayout* tools = column(0, {row(0, {out, in}), all});
    tools->setAlignment(all, Qt::AlignHCenter);
    QFrame* card = frame("card", row(4, {Grow{m_strip}, tools}), 4);
    card->layout()->setContentsMargins(8, 4, 4, 4);
    return card;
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
    QPushButton* every = button("everyRequest", tr("Show each request"), "quiet");
    every->setCheckable(true);
    enableWhileUp(every, m_context.link());
    connect(every, &QPushButton::toggled, this, [this, every](bool each) {
        every->setText(each ? tr("Group requests") : tr("Show each request"));
        m_events->setBundling(!each);
    });
    QBoxLayout* foot = row(4, {Grow{m_extent}, m_older, m_newest, every});
    foot->setContentsMargins(12, 0, 0, 0);
    QWidget* content = holding(
        column(4, {Grow{holding(row(12, {Grow{frame("card", column(0, {m_table}), 2)}, m_detail}))},
                   foot}));
    return contentOrEmpty(*m_events, content, m_empty);
}

QJsonObject TimelinePage::filter() const
{
    QJsonObject all = m_filters->filter();
    if (m_strip->period().since.isValid())
        all["since"] = apiTime(m_strip->period().since);
    if (m_strip->period().until.isValid())
        all["until"] = apiTime(m_strip->period().until);
    return all;
}

void TimelinePage::setFilter(const QJsonObject& filter)
{
    const QSignalBlocker quiet{m_strip};
    m_filters->setFilter(filter);
    m_strip->setPeriod({timeOf(filter["since"]), timeOf(filter["until"])});
    applyFilter();
}

void TimelinePage::applyFilter()
{
    // Counting by text would read the whole log.
    QJsonObject counted = m_filters->filter();
    counted.remove("text");
    m_strip->setFilter(counted);
    m_events->show(filter());
}

void TimelinePage::refresh()
{
    const bool filtered = !m_events->filter().isEmpty();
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

void TimelinePage::exportAs(const QString& format, const QString& extension)
{
    const QJsonObject selection = filter();
    const QString name =
        QString{"cordon-%1-%2.%3"}.arg(selection["sandbox"].toString("timeline"),
                                       QDate::currentDate().toString(Qt::ISODate), extension);
    pickFileToSave(
        this, tr("Export what the filters select"), name, [=, this](const QString& file) {
            QJsonObject params = selection;
            params["format"] = format;
            params["output"] = file;
            if (format == "pdf" || format == "html")
                params["language"] = tr("en", "the language of reports: en or fr");
            m_export->run(tr("Exporting…"), "audit.export", params,
                          [this, file](const Reply& reply) {
                              m_export->succeed(tr("Exported %Ln event(s) to %1.", nullptr,
                                                   reply.result["events"].toInt())
                                                    .arg(inert(file)));
                          });
        });
}

} // namespace cordon::ui
