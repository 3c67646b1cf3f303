#include "ui/widgets/EventViews.h"

#include "ui/models/EventModel.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/Table.h"

#include <QHeaderView>
#include <QJsonDocument>
#include <QLocale>
#include <QPlainTextEdit>
#include <QScrollBar>

#include <utility>

namespace cordon::ui {

EventTable::EventTable(const char* name, const QString& accessibleName, EventModel& model,
                       Scope scope)
    : m_model{model}, m_scope{scope}
{
    setModel(&model);
    styleTable(*this, name, accessibleName);
    horizontalHeader()->setSectionResizeMode(EventModel::TargetColumn, QHeaderView::Stretch);

    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this](int value) {
        if (value > 0 && value == verticalScrollBar()->maximum())
            m_model.loadOlder();
    });
    connect(&model, &EventModel::changed, this, &EventTable::fitColumns);
    connect(&model, &EventModel::rowsInserted, this, [this](const auto&, int first, int last) {
        if (first == 0 && verticalScrollBar()->value() > 0)
            holdPosition(last + 1);
    });
    connect(&model, &EventModel::rowsRemoved, this, [this](const auto&, int first, int last) {
        if (first == 0)
            holdPosition(-last - 1);
    });
}

void EventTable::holdPosition(int rowsAdded)
{
    const int top = verticalScrollBar()->value() + rowsAdded;
    if (rowsAdded > 0)
        updateGeometries();
    verticalScrollBar()->setValue(top);
}

void EventTable::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void EventTable::showEvent(QShowEvent* event)
{
    QTableView::showEvent(event);
    fitColumns();
}

void EventTable::fitColumns()
{
    if (!isVisible())
        return;
    const int letter = fontMetrics().averageCharWidth();
    const int top = std::max(0, rowAt(0));
    const int end = std::min(m_model.rowCount(), top + 40);
    horizontalHeader()->setStretchLastSection(false);
    int forTarget = viewport()->width();
    int spare = forTarget - 26 * letter;
    // In the order of their worth.
    for (const int field :
         {EventModel::ResultColumn, EventModel::ActionColumn, EventModel::TimeColumn,
          EventModel::SourceColumn, EventModel::SandboxColumn}) {
        const QString title = m_model.headerData(field, Qt::Horizontal, Qt::DisplayRole).toString();
        int text = fontMetrics().horizontalAdvance(title);
        for (int line = top; line < end; ++line) {
            const QString cell = m_model.index(line, field).data().toString();
            text = std::max(text, fontMetrics().horizontalAdvance(cell));
        }
        // Columns only grow, so that live rows do not make them jump.
        const bool optional =
            field != EventModel::ResultColumn && field != EventModel::ActionColumn;
        const int padding = optional && field != EventModel::SourceColumn ? 24 : 48;
        const int wanted = std::max(columnWidth(field), std::min(text, 24 * letter) + padding);
        const bool redundant = field == EventModel::SandboxColumn && m_scope == Scope::OneSandbox;
        setColumnHidden(field, redundant || (optional && wanted > spare));
        setColumnWidth(field, wanted);
        spare -= wanted;
        forTarget -= optional ? 0 : wanted;
    }
    // Beside the detail in a small window, where a few letters of it would say nothing.
    setColumnHidden(EventModel::TargetColumn, forTarget < 16 * letter);
    horizontalHeader()->setStretchLastSection(forTarget < 16 * letter);
}

EventDetail::EventDetail(QWidget* corner, QWidget* advice)
    : m_title{new Text{{}, Type::Section}}, m_result{new Badge}, m_explanation{new Text},
      m_origin{new Text{{}, Type::Body, Token::Warning}}, m_facts{new Facts{Qt::Vertical}},
      m_record{codeView(tr("The event as it is recorded"))}
{
    setObjectName("eventDetail");
    setProperty("look", "card");
    setFixedWidth(300);
    m_record->hide();
    QPushButton* reveal = button("showRecord", tr("Show the full record"));
    connect(reveal, &QPushButton::clicked, this, [this, reveal] {
        m_record->setVisible(m_record->isHidden());
        reveal->setText(m_record->isHidden() ? tr("Show the full record")
                                             : tr("Hide the full record"));
    });

    QBoxLayout* top = row(8, {Grow{m_title}});
    if (corner != nullptr)
        top->addWidget(corner, 0, Qt::AlignTop);
    QBoxLayout* content = column(12, {column(4, {top, m_result}), m_explanation, m_origin, m_facts,
                                      reveal, m_record, Stretch{}});
    if (advice != nullptr)
        content->insertWidget(3, advice);
    content->setContentsMargins(12, 12, 12, 12);
    fill(this, column(0, {scrolling(content)}), 4);
}

void EventDetail::setEvent(const AuditEvent& event)
{
    // Each new violation shows its group again, which must not disturb the reader.
    if (std::exchange(m_seq, event.seq) == event.seq)
        return;
    const bool blocked = !event.violation.isEmpty();
    const Status kind = Wording::violation(event);
    const Status source = Wording::source(event);
    m_title->setText(blocked ? kind.word : Wording::action(event.action));
    const Status result = Wording::result(event);
    m_result->setStatus(result);
    m_explanation->setText(blocked ? kind.explanation : result.explanation);
    m_explanation->setVisible(!m_explanation->text().isEmpty());
    m_origin->setText(source.explanation);
    m_origin->setVisible(event.reportedByGuest);
    const QDateTime time = event.time.toLocalTime();
    m_facts->set({
        {tr("Action"), blocked ? Wording::action(event.action) : QString{}},
        {tr("Request"), Wording::action(event.requested)},
        {event.action == "process.exec" ? tr("Command") : tr("In short"),
         shortened(event.summary, 1000), event.action == "process.exec" ? Type::Code : Type::Body},
        {tr("Target"), shortened((event.method + ' ' + event.target).trimmed(), 4096), Type::Code},
        {tr("The server’s status"),
         event.httpStatus > 0 ? QString::number(event.httpStatus) : QString{}},
        {tr("Rule that decided"), shortened(event.rule, 1000), Type::Code},
        {tr("Former name"), shortened(event.renamedFrom, 4096), Type::Code},
        {event.status == "success" ? tr("Outcome") : tr("Reason"), shortened(event.output, 1000)},
        {tr("Process, as the guest reports it"), shortened(event.process, 1000), Type::Code},
        {tr("Answered by"), event.approvalBy},
        {tr("Sandbox"), event.sandbox},
        {tr("Isolation"), Wording::isolation(event.isolation).word},
        {tr("Source"), event.reportedByGuest ? QString{} : source.word},
        {tr("Time"),
         QLocale{}.toString(time.date(), QLocale::LongFormat) + ", " + time.toString("HH:mm:ss")},
    });
    showRecord(event);
}

void EventDetail::setBundle(const AuditEvent& newest, const Bundle& bundle)
{
    m_seq = -1;
    m_title->setText(bundle.title());
    m_result->setStatus(Wording::result({.status = "success"}));
    m_explanation->setText(tr(
        "%Ln event(s) of traffic that your policy allows. The full record is that of the newest.",
        nullptr, bundle.events));
    m_explanation->show();
    m_origin->hide();
    m_facts->set(
        {{tr("Hosts"), bundle.hosts.join(QChar::LineSeparator), Type::Code},
         {tr("Latest requests"), bundle.requestLines.join(QChar::LineSeparator), Type::Code},
         {tr("Sandbox"), bundle.sandboxes.join(", ")}});
    showRecord(newest);
}

void EventDetail::showRecord(const AuditEvent& event)
{
    m_record->setPlainText(inertLines(QString::fromUtf8(QJsonDocument{event.json}.toJson())));
}

} // namespace cordon::ui
