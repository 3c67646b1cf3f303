#include "ui/pages/sandboxes/NetworkTab.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/Table.h"

namespace cordon::ui {

NetworkTab::NetworkTab(Context& context)
    : SandboxView{context}, m_table{new Table{"hosts",
                                              tr("Hosts"),
                                              {{tr("Host"), Table::Column::Wide},
                                               {tr("Refused"), Table::Column::Number},
                                               {tr("Sent"), Table::Column::Number},
                                               {tr("Received"), Table::Column::OptionalNumber},
                                               {tr("Requests"), Table::Column::OptionalNumber},
                                               {tr("Last"), Table::Column::OptionalNumber}}}},
      m_remark{new Notice{"hostsRemark"}},
      m_call{new LiveCall{this, context.link(), "audit.hosts", [this] { return naming(); },
                          [this](const Reply& reply) { take(reply); }}}
{
    const auto host = [this] { return m_table->selected()["host"].toString(); };
    const auto showEvents = [this, &context, host] {
        if (sandbox() != nullptr)
            emit context.go.toEvents({{"sandbox", sandbox()->name}, {"text", host()}});
    };
    QPushButton* events = pressing(button("hostEvents", tr("Show events")), this, showEvents);
    QPushButton* rule =
        pressing(button("hostRule", tr("See the rule")), this,
                 [this, &context, host] { emit context.go.toExplanation(host(), sandboxId()); });
    m_table->enableWhileSelected(events);
    m_table->enableWhileSelected(rule);
    fill(this,
         column(8, {m_remark,
                    Grow{m_table->onCard("globe", tr("It has not tried to reach any host."))},
                    row(8, {Stretch{}, rule, events})}),
         0);
    connect(m_table, &Table::chosen, this, showEvents);
    connect(&context.engine, &EngineState::recorded, this, [this](const AuditEvent& event) {
        if (event.sandboxId == sandboxId())
            m_call->refresh();
    });
}

void NetworkTab::switched()
{
    m_table->setRows({});
    m_call->restart();
}

void NetworkTab::take(const Reply& reply)
{
    const QLocale locale;
    QList<TableRow> rows;
    for (const QJsonObject& host : objectsOf(reply.result["hosts"])) {
        const qint64 refused = host["refused"].toInteger();
        const bool unread = host["uninspected"].toInteger() > 0;
        const bool reached = unread || host["connections"].toInteger() > 0;
        const auto bytes = [&](const char* member) {
            return unread ? Cell{tr("Not counted"), Token::Warning}
                          : Cell{Wording::size(host[member].toInteger())};
        };
        rows.append({host["host"].toString(),
                     {{textOf(host["host"]), reached ? Token::Text : Token::Danger, Type::Code,
                       reached ? "globe" : "blocked"},
                      {locale.toString(refused), refused > 0 ? Token::Danger : Token::Muted},
                      bytes("sent_bytes"),
                      bytes("received_bytes"),
                      {locale.toString(host["requests"].toInteger())},
                      Cell::muted(Wording::moment(timeOf(host["last_at"])))},
                     host});
    }
    m_table->setRows(rows);
    if (reply.ok())
        m_remark->say(reply.result["more"].toBool() ? tr("It tried more hosts than are listed.")
                                                    : QString{},
                      Token::Accent);
    else
        m_remark->say(reply.error, Token::Danger);
}

} // namespace cordon::ui
