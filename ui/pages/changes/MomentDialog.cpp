#include "ui/pages/changes/MomentDialog.h"

#include "ui/widgets/Table.h"

#include <QJsonArray>

namespace cordon::ui {

MomentDialog::MomentDialog(QWidget* parent, EngineLink& link, QString run,
                           const std::function<void(qint64)>& chosen)
    : FormDialog{parent, tr("Go back to a moment"), tr("Go back"), "primary", 640}, m_link{link},
      m_run{std::move(run)},
      m_table{new Table{"moments",
                        tr("Changes, the newest first"),
                        {{tr("Time")}, {tr("Action")}, {tr("File"), Table::Column::Wide}}}},
      m_older{pressing(button("olderMoments", tr("Show older"), "quiet"), this,
                       [this] { loadOlder(); })}
{
    add(new Text{tr("Select the first change that you do not want. Your folder goes back to just "
                    "before it, which "
                    "also brings back any earlier change that you have undone.")});
    add(m_table->onCard("clock", tr("The log holds no change of this run.")))->setFixedHeight(300);
    add(m_older)->hide();
    loadOlder();
    ask([this, chosen] {
        if (m_table->selected().isEmpty()) {
            refuse(tr("Select a change."), m_table);
            return;
        }
        const QJsonObject previous{{"sandbox", m_run},
                                   {"before", m_table->selected()["seq"]},
                                   {"newest_first", true},
                                   {"limit", 1}};
        m_link.call("audit.list", previous, this, finisher([chosen](const Reply& reply) {
                        chosen(reply.result["events"][0]["seq"].toInteger());
                    }));
    });
}

void MomentDialog::loadOlder()
{
    QJsonObject params{{"sandbox", m_run},
                       {"action", "file"},
                       {"result", "success"},
                       {"source", "agent"},
                       {"newest_first", true}};
    if (!m_table->rows().isEmpty())
        params["before"] = m_table->rows().last().record["seq"];
    m_older->setEnabled(false);
    m_link.call("audit.list", params, this, [this](const Reply& reply) {
        QList<TableRow> rows = m_table->rows();
        for (const QJsonObject& record : objectsOf(reply.result["events"])) {
            const AuditEvent event = AuditEvent::from(record);
            rows.append({QString::number(event.seq),
                         {Cell::muted(Wording::moment(event.time)),
                          {Wording::action(event.action)},
                          Cell::code(Wording::target(event))},
                         record});
        }
        m_table->setRows(rows);
        m_older->setVisible(reply.result["more"].toBool());
        m_older->setEnabled(true);
        refuse(reply.error);
    });
}

} // namespace cordon::ui
