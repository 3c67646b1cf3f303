#include "ui/pages/settings/HostList.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"

#include <QLineEdit>

namespace cordon::ui {

HostList::HostList(EngineLink& link)
    : m_link{link}, m_table{new Table{"hosts",
                                      tr("Hosts"),
                                      {{tr("Host"), Table::Column::Wide},
                                       {tr("Isolation")},
                                       {tr("Sandboxes"), Table::Column::Number},
                                       {tr("Free memory"), Table::Column::OptionalNumber}}}},
      m_notice{dismissible("hostOutcome")},
      m_call{new LiveCall{this, link, "host.list", [this](const Reply& reply) { take(reply); }}}
{
    QPushButton* add = pressing(button("addHost", tr("Add…")), this, [this] { askWhichToAdd(); });
    QPushButton* remove =
        pressing(button("removeHost", tr("Remove…")), this, [this] { confirmRemoval(); });
    Text* about = caption();
    const auto follow = [=, this] {
        const QJsonObject host = m_table->selected();
        remove->setEnabled(host["uri"].isString());
        about->setText(
            host["problem"].isString() ? sentence(host["problem"].toString())
            : host["uri"].isString()
                ? textOf(host["uri"])
                : tr("When this computer is full, new sandboxes go to a host with room."));
    };
    connect(m_table, &Table::changed, this, follow);
    follow();
    m_call->refreshEvery(std::chrono::seconds{5});
    m_table->growTo(10);
    fill(this,
         column(8, {sectionTitle(tr("Hosts"), {add, remove}), m_notice,
                    m_table->onCard("globe", tr("Asking the hosts…")), about}),
         0);
}

void HostList::take(const Reply& reply)
{
    QList<TableRow> rows;
    for (const QJsonObject& host : objectsOf(reply.result["hosts"])) {
        const bool away = host["problem"].isString();
        rows.append({host["name"].toString(),
                     {{host["uri"].isString() ? textOf(host["name"]) : tr("This computer")},
                      away ? Cell{tr("Cannot be reached"), Token::Danger, Type::Body, "warning"}
                           : Cell::of(Wording::isolation(host["isolation_level"].toString())),
                      {tr("%1 of %2").arg(host["running"].toInt()).arg(host["capacity"].toInt())},
                      {away ? "" : Wording::size(host["free_memory_bytes"].toInteger())}},
                     host});
    }
    // The tab says what is wrong with engine.toml.
    if (reply.ok())
        m_table->setRows(rows);
}

void HostList::askWhichToAdd()
{
    auto* dialog = new FormDialog{window(), tr("Add a host"), tr("Add")};
    QLineEdit* uri = dialog->addLine(
        "hostUri", tr("Address of its libvirt"), "qemu+ssh://me@server/session",
        tr("It needs libvirt and QEMU, and must let you in by SSH without asking anything."));
    QLineEdit* name = dialog->addLine("hostName", tr("Name"), tr("optional"));
    QLineEdit* capacity = dialog->addLine("hostCapacity", tr("Sandboxes at once"), "30");
    QLineEdit* folder =
        dialog->addLine("hostFolder", tr("Folder there for images and disks"), tr("optional"));
    dialog->add(new Text{tr("Whoever controls that computer can read and change what its sandboxes "
                            "see. Secrets, approvals and the log stay here."),
                         Type::Body, Token::Warning});
    dialog->ask([=, this] {
        QJsonObject params{{"uri", uri->text()},
                           {"name", name->text().trimmed()},
                           {"folder", folder->text().trimmed()}};
        if (!capacity->text().trimmed().isEmpty())
            params["capacity"] = capacity->text().toInt();
        m_link.call("host.add", params, this,
                    dialog->finisher([this](const Reply&) { m_call->restart(); }));
    });
}

void HostList::confirmRemoval()
{
    const QJsonValue name = m_table->selected()["name"];
    FormDialog* dialog =
        confirmation(window(), tr("Remove the host %1?").arg(textOf(name)),
                     tr("The images that Cordon uploaded to it are deleted there."), tr("Remove"));
    dialog->ask([this, dialog, name] {
        m_link.call("host.remove", {{"host", name}}, this,
                    dialog->finisher([this](const Reply& reply) {
                        if (reply.result["left"].isString()) {
                            m_notice->say(tr("Its folder %1 could not be removed, and stays there.")
                                              .arg(textOf(reply.result["left"])),
                                          Token::Warning);
                        }
                        m_call->restart();
                    }));
    });
}

} // namespace cordon::ui
