#include "ui/pages/approvals/AnswerHistory.h"

#include "ui/pages/approvals/RequestKinds.h"
#include "ui/widgets/EventViews.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"

#include <QJsonArray>

namespace cordon::ui {
namespace {

Status outcomeOf(const AuditEvent& answer)
{
    if (answer.action == "approval.approve")
        return {AnswerHistory::tr("Allowed"), "check", Token::Ok};
    if (answer.action == "approval.deny")
        return {AnswerHistory::tr("Denied"), "blocked", Token::Danger};
    return {AnswerHistory::tr("Expired"), "clock", Token::Warning};
}

} // namespace

AnswerHistory::AnswerHistory(Context& context)
    : m_table{new Table{"history",
                        tr("History"),
                        {{tr("Answer")},
                         {tr("Request")},
                         {tr("Target"), Table::Column::Wide},
                         {tr("Time"), Table::Column::Optional},
                         {tr("Sandbox"), Table::Column::Optional},
                         {tr("By"), Table::Column::Optional}}}},
      m_older{button("olderAnswers", tr("Show older"), "quiet")},
      m_newest{button("newestAnswers", tr("Back to the newest"), "quiet")}
{
    const auto query = [this] {
        QJsonObject params{
            {"action", QJsonArray{"approval.approve", "approval.deny", "approval.expire"}},
            {"newest_first", true}};
        if (m_before > 0)
            params["before"] = m_before;
        return params;
    };
    m_call = new LiveCall{this, context.link(), "audit.list", query,
                          [this](const Reply& reply) { take(reply); }};
    connect(&context.engine, &EngineState::recorded, this, [this](const AuditEvent& event) {
        if (event.action.startsWith("approval."))
            m_call->refresh();
    });
    for (QPushButton* turn : {m_older, m_newest}) {
        connect(turn, &QPushButton::clicked, this, [this, turn] {
            m_before = turn == m_older ? m_answers.last().seq : 0;
            m_call->restart();
        });
    }

    QPushButton* close = iconButton("closeAnswer", "close", tr("Close the detail"));
    auto* detail = new EventDetail{close};
    connect(close, &QPushButton::clicked, m_table, &Table::clearSelection);
    connect(m_table, &Table::changed, this, [this, detail] {
        if (!m_table->selected().isEmpty())
            detail->setEvent(AuditEvent::from(m_table->selected()));
        detail->setVisible(!m_table->selected().isEmpty());
    });
    fill(this,
         column(4, {Grow{holding(row(16, {Grow{m_table->onCard(
                                              "clock", tr("No such request has been answered."))},
                                          detail}))},
                    row(8, {Stretch{}, m_newest, m_older})}),
         0);
    for (QWidget* later : QWidgetList{detail, m_older, m_newest})
        later->hide();
}

void AnswerHistory::setKind(const QString& kind)
{
    m_kind = kind;
    showRows();
}

void AnswerHistory::take(const Reply& reply)
{
    m_answers.clear();
    for (const QJsonObject& event : objectsOf(reply.result["events"]))
        m_answers.append(AuditEvent::from(event));
    m_older->setVisible(reply.result["more"].toBool() && !m_answers.isEmpty());
    m_newest->setVisible(m_before > 0);
    showRows();
}

void AnswerHistory::showRows()
{
    QList<TableRow> rows;
    for (const AuditEvent& answer : std::as_const(m_answers)) {
        if (!RequestKinds::covers(m_kind, answer.requested))
            continue;
        rows.append({QString::number(answer.seq),
                     {Cell::of(outcomeOf(answer)),
                      {Wording::action(answer.requested), Token::Text, Type::Body,
                       Wording::actionIcon(answer.requested)},
                      Cell::code(answer.target),
                      Cell::muted(Wording::moment(answer.time)),
                      {answer.sandbox},
                      Cell::muted(answer.approvalBy)},
                     answer.json});
    }
    m_table->setRows(rows);
}

} // namespace cordon::ui
