#include "ui/pages/settings/RedactionTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/Table.h"

#include <QCheckBox>
#include <QLineEdit>

namespace cordon::ui {

RedactionTab::RedactionTab(SettingsFile& file)
    : m_file{file},
      m_personal{checkBox("personal", tr("Also mail addresses, and card, bank and phone numbers"))},
      m_table{new Table{"patterns",
                        tr("Your own patterns"),
                        {{tr("Name")}, {tr("Pattern"), Table::Column::Wide}}}}
{
    Notice* error = dismissible("redactionError");
    const auto done = [this, error](const Reply& reply) {
        error->say(reply.error, Token::Danger);
        refresh();
    };
    QPushButton* add =
        pressing(button("addPattern", tr("Add a pattern…")), this, [this] { editPattern({}); });
    QPushButton* change = pressing(button("changePattern", tr("Change…")), this,
                                   [this] { editPattern(m_table->selected()); });
    QPushButton* drop = pressing(button("removePattern", tr("Remove…")), this, [this] {
        const QString name = m_table->selected().value("name").toString();
        FormDialog* dialog =
            confirmation(window(), tr("Remove %1?").arg(inert(name)),
                         tr("What it matches will be stored from now on."), tr("Remove"));
        dialog->ask([this, dialog, name] {
            m_file.edit({SettingsFile::setting("redact.pattern", name, {}, {})},
                        dialog->finisher());
        });
    });
    m_table->enableWhileSelected(change);
    m_table->enableWhileSelected(drop);
    m_table->growTo(8);
    fill(this,
         column(12, {new Text{tr("Your secrets, private keys and well-known tokens are always "
                                 "replaced by a marker before an event is stored or forwarded."),
                              Type::Body, Token::Muted},
                     error, m_personal,
                     m_table->onCard("search", tr("You have no patterns of your own.")),
                     row(8, {add, Stretch{}, change, drop}), Stretch{}}),
         0);
    connect(m_personal, &QCheckBox::clicked, this, [this, done](bool on) {
        m_file.edit({SettingsFile::setting("redact", {}, "personal", on)}, done);
    });
    connect(m_table, &Table::chosen, this, &RedactionTab::editPattern);
    connect(&file, &SettingsFile::changed, this, &RedactionTab::refresh);
    refresh();
}

void RedactionTab::refresh()
{
    m_personal->setChecked(m_file["redact"]["personal"].toBool(true));
    QList<TableRow> rows;
    for (const QJsonObject& pattern : objectsOf(m_file["redact"]["pattern"]))
        rows.append({pattern["name"].toString(),
                     {{textOf(pattern["name"])}, Cell::code(textOf(pattern["regex"]))},
                     pattern});
    m_table->setRows(rows);
}

void RedactionTab::editPattern(const QJsonObject& pattern)
{
    const bool isNew = pattern.isEmpty();
    auto* dialog = new FormDialog{
        window(), isNew ? tr("Add a pattern") : tr("Change %1").arg(textOf(pattern["name"])),
        tr("Save")};
    QLineEdit* name = dialog->addLine("name", tr("Name"), tr("customer id"),
                                      tr("The marker shows it."), Type::Body);
    QLineEdit* regex = dialog->addLine("regex", tr("Pattern"), R"(CUST-\d{8})",
                                       tr("A regular expression, as RE2 reads them. Events that "
                                          "are already stored stay as they are."));
    name->setText(pattern["name"].toString());
    regex->setText(pattern["regex"].toString());
    name->parentWidget()->setVisible(isNew);
    dialog->ask([=, this] {
        const QString named = isNew ? name->text().trimmed() : name->text();
        if (named.isEmpty()
            || (isNew && std::ranges::count(m_table->rows(), named, &TableRow::id) > 0))
            dialog->refuse(tr("Give it a name of its own."), name);
        else if (regex->text().isEmpty())
            dialog->refuse(tr("Type the pattern."), regex);
        else
            m_file.edit({SettingsFile::setting("redact.pattern", named, "regex", regex->text())},
                        dialog->finisher());
    });
}

} // namespace cordon::ui
