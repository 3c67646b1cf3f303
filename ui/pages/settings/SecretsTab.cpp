#include "ui/pages/settings/SecretsTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"

#include <QLineEdit>

namespace cordon::ui {

SecretsTab::SecretsTab(Context& context)
    : m_link{context.link()}, m_outcome{dismissible("secretsOutcome")},
      m_table{new Table{"secrets",
                        tr("Secrets"),
                        {{tr("Name"), Table::Column::Wide},
                         {tr("Kept in")},
                         {tr("Set"), Table::Column::Optional},
                         {tr("In use by"), Table::Column::Optional}}}},
      m_call{new LiveCall{this, context.link(), "secret.list",
                          [this](const Reply& reply) { take(reply); }}}
{
    QPushButton* add =
        pressing(button("newSecret", tr("Add a secret…")), this, [this] { store({}); });
    QPushButton* replace = pressing(button("replaceSecret", tr("Replace…")), this,
                                    [this] { store(m_table->selected()["name"].toString()); });
    QPushButton* drop = pressing(button("removeSecret", tr("Remove…")), this, [this] { remove(); });
    m_table->enableWhileSelected(replace);
    m_table->enableWhileSelected(drop);
    m_table->growTo(12);
    fill(this,
         column(12,
                {new Text{
                     tr("A sandbox gets a placeholder for each secret that its agent or your rules "
                        "name. Cordon puts the value in only on the way to that secret’s hosts."),
                     Type::Body, Token::Muted},
                 m_outcome, m_table->onCard("key", tr("No secrets yet.")),
                 row(8, {add, Stretch{}, replace, drop}), Stretch{}}),
         0);
    connect(&context.engine, &EngineState::recorded, this, [this](const AuditEvent& event) {
        if (event.source != "agent")
            m_call->refresh();
    });
}

void SecretsTab::take(const Reply& reply)
{
    if (!reply.ok())
        m_outcome->say(reply.error, Token::Danger);
    QList<TableRow> rows;
    for (const QJsonObject& secret : objectsOf(reply.result["secrets"])) {
        const QString source = secret["source"].toString();
        rows.append({secret["name"].toString(),
                     {{textOf(secret["name"]), Token::Text, Type::Code, "key"},
                      {source == "keyring" ? tr("The keyring")
                       : source == "file"  ? tr("A private file")
                                           : tr("A command")},
                      Cell::muted(Wording::moment(timeOf(secret["set_at"]))),
                      Cell::muted(textsOf(secret["sandboxes"]).join(", "))},
                     secret});
    }
    m_table->setRows(rows);
}

void SecretsTab::store(const QString& name)
{
    auto* dialog = new FormDialog{
        window(), name.isEmpty() ? tr("Add a secret") : tr("Replace %1").arg(inert(name)),
        tr("Save")};
    QLineEdit* named = dialog->addLine("secretName", tr("Name"), "ANTHROPIC_API_KEY",
                                       tr("That of the variable in which programs look for it."));
    named->setText(name);
    named->parentWidget()->setVisible(name.isEmpty());
    QLineEdit* value = dialog->addLine("secretValue", tr("Value"));
    value->setEchoMode(QLineEdit::Password);
    dialog->ask([=, this] {
        const QString typed = named->text().trimmed();
        if (name.isEmpty() && std::ranges::count(m_table->rows(), typed, &TableRow::id) > 0) {
            dialog->refuse(tr("%1 exists. Select it and choose Replace.").arg(typed), named);
            return;
        }
        m_link.call("secret.set", {{"name", typed}, {"value", value->text().trimmed()}}, this,
                    dialog->finisher([this, typed](const Reply& reply) {
                        report(tr("Stored %1.").arg(typed), reply);
                    }));
    });
}

void SecretsTab::remove()
{
    const QString name = textOf(m_table->selected().value("name"));
    FormDialog* dialog =
        confirmation(window(), tr("Remove %1?").arg(name),
                     tr("Running sandboxes lose it at once. Cordon keeps no copy."), tr("Remove"));
    dialog->ask([this, dialog, name] {
        m_link.call("secret.remove", {{"name", name}}, this,
                    dialog->finisher([this, name](const Reply& reply) {
                        report(tr("Removed %1.").arg(name), reply);
                    }));
    });
}

void SecretsTab::report(const QString& words, const Reply& reply)
{
    const QStringList unconfirmed = textsOf(reply.result["unconfirmed"]);
    QStringList all{words, sentence(reply.result["remark"].toString())};
    if (!unconfirmed.isEmpty())
        all.append(tr("These may still be using the old value: %1.").arg(unconfirmed.join(", ")));
    m_outcome->say(all.join(' ').simplified(), unconfirmed.isEmpty() ? Token::Ok : Token::Warning);
    m_call->restart();
}

} // namespace cordon::ui
