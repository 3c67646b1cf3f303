#include "ui/pages/sandboxes/PortsTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/Table.h"

#include <QDesktopServices>
#include <QLineEdit>
#include <QUrl>

namespace cordon::ui {
namespace {

QString addressOf(const QJsonObject& port)
{
    return "127.0.0.1:" + QString::number(port["host_port"].toInt());
}

} // namespace

PortsTab::PortsTab(Context& context)
    : SandboxView{context}, m_table{new Table{"ports",
                                              tr("Ports"),
                                              {{tr("On this computer"), Table::Column::Wide},
                                               {tr("In the sandbox"), Table::Column::Number}}}},
      m_error{dismissible("portError")},
      m_add{pressing(button("addPort", tr("Publish a port…")), this, [this] { publish(); })}
{
    QPushButton* browse = pressing(button("openPort", tr("Open in a browser")), this, [this] {
        if (!QDesktopServices::openUrl(QUrl{"http://" + addressOf(m_table->selected())}))
            m_error->say(tr("No browser could be started."), Token::Danger);
    });
    QPushButton* remove =
        pressing(button("removePort", tr("Close the port")), this, [this, &context] {
            context.link().call(
                "port.remove",
                {{"sandbox", sandboxId()}, {"host_port", m_table->selected()["host_port"]}}, this,
                [this](const Reply& reply) { m_error->say(reply.error, Token::Danger); });
        });
    m_table->enableWhileSelected(browse);
    m_table->enableWhileSelected(remove);
    fill(this,
         column(8,
                {m_error,
                 Grow{m_table->onCard(
                     "plug", tr("No port is published, so nothing can connect to this sandbox."))},
                 row(8, {m_add, Stretch{}, browse, remove})}),
         0);
    connect(&context.engine, &EngineState::sandboxesChanged, this, &PortsTab::refresh);
}

void PortsTab::switched()
{
    m_error->say({}, Token::Danger);
    refresh();
}

void PortsTab::refresh()
{
    QList<TableRow> rows;
    for (const QJsonObject& port :
         objectsOf(sandbox() == nullptr ? QJsonValue{} : sandbox()->json["ports"]))
        rows.append(
            {addressOf(port),
             {Cell::code(addressOf(port)), Cell::code(QString::number(port["guest_port"].toInt()))},
             port});
    m_table->setRows(rows);
    m_add->setEnabled(runs());
}

void PortsTab::publish()
{
    auto* dialog = new FormDialog{window(), tr("Publish a port"), tr("Publish")};
    QLineEdit* guest = dialog->addLine("guestPort", tr("Port in the sandbox"), "3000");
    QLineEdit* host = dialog->addLine("hostPort", tr("Port on this computer"), tr("the same"),
                                      tr("Only programs on this computer can connect to it."));
    dialog->ask([this, dialog, guest, host, id = sandboxId()] {
        QJsonObject params{{"sandbox", id}};
        for (const auto& [member, field] : {std::pair{"guest_port", guest}, {"host_port", host}}) {
            const quint16 port = field->text().toUShort();
            if (port == 0 && (field == guest || !field->text().trimmed().isEmpty())) {
                dialog->refuse(tr("A port is a number from 1 to 65535."), field);
                return;
            }
            if (port != 0)
                params[member] = port;
        }
        context().link().call("port.add", params, this, dialog->finisher());
    });
}

} // namespace cordon::ui
