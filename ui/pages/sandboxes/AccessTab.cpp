#include "ui/pages/sandboxes/AccessTab.h"

#include "ui/client/EngineWords.h"
#include "ui/pages/sandboxes/ReachSummary.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"

#include <QCheckBox>
#include <QDir>
#include <QLineEdit>

namespace cordon::ui {

AccessTab::AccessTab(Context& context)
    : SandboxView{context}, m_reach{new ReachSummary},
      m_mounts{new Table{"mounts",
                         tr("Other folders"),
                         {{tr("Folder"), Table::Column::Wide},
                          {tr("Access")},
                          {tr("Until"), Table::Column::Optional},
                          {tr("In the sandbox"), Table::Column::Optional}}}},
      m_hosts{new Table{"openHosts",
                        tr("Open hosts"),
                        {{tr("Host"), Table::Column::Wide},
                         {tr("Access")},
                         {tr("From"), Table::Column::Optional}}}},
      m_error{dismissible("accessError")},
      m_grant{pressing(button("grant", tr("Grant…")), this, [this] { grant(); })},
      m_accessCall{new LiveCall{this, context.link(), "sandbox.access", [this] { return naming(); },
                                [this](const Reply& reply) { takeHosts(reply); }}},
      m_mountsCall{new LiveCall{this, context.link(), "mount.list", [this] { return naming(); },
                                [this](const Reply& reply) { takeMounts(reply); }}}
{
    QPushButton* revoke = pressing(button("revoke", tr("Revoke")), this, [this, &context] {
        context.link().call(
            "mount.remove", {{"sandbox", sandboxId()}, {"guest", m_mounts->selected()["guest"]}},
            this, [this](const Reply& reply) { m_error->say(reply.error, Token::Danger); });
    });
    QPushButton* rules =
        pressing(button("accessRules", tr("Open the rules"), "quiet"), this,
                 [this, &context] { emit context.go.toExplanation({}, sandboxId()); });
    m_mounts->enableWhileSelected(revoke);
    m_mounts->growTo(6);
    m_hosts->growTo(10);
    QBoxLayout* sections = column(
        24, {m_reach,
             column(8, {sectionTitle(tr("Other folders"), {revoke, m_grant}), m_error,
                        m_mounts->onCard("folder", tr("It sees no other folder of yours."))}),
             column(8, {sectionTitle(tr("Open hosts"), {rules}),
                        m_hosts->onCard("globe", tr("No host is open to it without asking."))}),
             Stretch{}});
    sections->setContentsMargins(0, 0, 8, 0);
    fill(this, column(0, {scrolling(sections)}), 0);
    connect(&context.engine, &EngineState::sandboxesChanged, this,
            [this] { m_grant->setEnabled(runs()); });
    connect(&context.engine, &EngineState::recorded, this, [this](const AuditEvent& event) {
        if (event.action.startsWith("mount."))
            m_mountsCall->refresh();
        else if (event.action == "policy.change" || event.action == "sandbox.isolate"
                 || event.action == "approval.approve" || event.action == "secret.set"
                 || event.action == "secret.remove")
            m_accessCall->refresh();
    });
}

void AccessTab::switched()
{
    m_error->say({}, Token::Danger);
    m_reach->remark(tr("Loading…"));
    m_mounts->setRows({});
    m_hosts->setRows({});
    m_grant->setEnabled(runs());
    m_accessCall->restart();
    m_mountsCall->restart();
}

void AccessTab::takeHosts(const Reply& reply)
{
    if (sandbox() != nullptr && sandbox()->isolated) {
        m_reach->remark(tr("It is isolated, so it can reach no folder, host or secret."));
        m_hosts->setRows({});
        return;
    }
    m_reach->take(reply);
    QList<TableRow> rows;
    for (const QJsonObject& host : objectsOf(reply.result["hosts"])) {
        rows.append({host["host"].toString(),
                     {Cell::code(textOf(host["host"])),
                      {host["read_only"].toBool() ? tr("Download") : tr("Connect")},
                      Cell::muted(localReason(textOf(host["origin"])))},
                     host});
    }
    m_hosts->setRows(rows);
}

void AccessTab::takeMounts(const Reply& reply)
{
    QList<TableRow> rows;
    for (const QJsonObject& mount : objectsOf(reply.result["mounts"])) {
        const QDateTime end = timeOf(mount["expires_at"]);
        rows.append({mount["guest"].toString(),
                     {Cell::code(textOf(mount["host"])),
                      mount["writable"].toBool()
                          ? Cell{tr("Read and change"), Token::Warning, Type::Body, "pencil"}
                          : Cell{tr("Read")},
                      {end.isValid() ? Wording::moment(end) : tr("It stops")},
                      Cell::code(textOf(mount["guest"]))},
                     mount});
    }
    m_mounts->setRows(rows);
}

void AccessTab::grant()
{
    auto* dialog = new FormDialog{window(), tr("Grant a folder"), tr("Grant")};
    QLineEdit* host = dialog->addFolder("hostFolder", tr("Folder"));
    QLineEdit* guest = dialog->addLine("guestFolder", tr("In the sandbox"));
    QComboBox* span = dialog->addChoice("span", tr("For"),
                                        {{"1h", tr("An hour")},
                                         {"10m", tr("Ten minutes")},
                                         {"8h", tr("Eight hours")},
                                         {"run", tr("As long as it runs")}});
    QCheckBox* writable = dialog->add(checkBox("writable", tr("Let it change the files")));
    connect(host, &QLineEdit::textChanged, guest, [host, guest] {
        guest->setPlaceholderText("/mnt/" + QDir{typedPath(host)}.dirName());
    });
    dialog->ask([=, this, id = sandboxId()] {
        if (!QDir::isAbsolutePath(typedPath(host))) {
            dialog->refuse(tr("Choose a folder, or type its full path."), host);
            return;
        }
        const QString place = guest->text().trimmed();
        context().link().call("mount.add",
                              {{"sandbox", id},
                               {"host", typedPath(host)},
                               {"guest", place.isEmpty() ? guest->placeholderText() : place},
                               {"writable", writable->isChecked()},
                               {"for", chosenIn(span)}},
                              this, dialog->finisher());
    });
}

} // namespace cordon::ui
