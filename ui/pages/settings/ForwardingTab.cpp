#include "ui/pages/settings/ForwardingTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"

#include <QComboBox>
#include <QLineEdit>

namespace cordon::ui {
namespace {

Status deliveryOf(const QJsonObject& state)
{
    const int behind = state["behind"].toInt();
    if (state.isEmpty())
        return {};
    if (state["failing"].toBool())
        return {ForwardingTab::tr("Failing"), "warning", Token::Danger};
    if (behind > 0)
        return {ForwardingTab::tr("%Ln event(s) behind", nullptr, behind), "clock", Token::Warning};
    return {ForwardingTab::tr("Up to date"), "check", Token::Ok};
}

} // namespace

ForwardingTab::ForwardingTab(SettingsFile& file)
    : m_file{file}, m_table{new Table{"collectors",
                                      tr("Collectors"),
                                      {{tr("Name")},
                                       {tr("Address"), Table::Column::Wide},
                                       {tr("State")},
                                       {tr("Kind"), Table::Column::Optional}}}}
{
    QPushButton* add = pressing(button("addCollector", tr("Add a collector…")), this,
                                [this] { editCollector({}); });
    QPushButton* change = pressing(button("changeCollector", tr("Change…")), this,
                                   [this] { editCollector(m_table->selected()); });
    QPushButton* drop =
        pressing(button("removeCollector", tr("Remove…")), this, [this] { remove(); });
    m_table->enableWhileSelected(change);
    m_table->enableWhileSelected(drop);
    m_table->growTo(8);
    auto* trouble = new Notice{"forwardTrouble"};
    fill(this,
         column(12, {new Text{tr("Each event goes to these collectors as it is recorded. After an "
                                 "outage, Cordon sends what they missed."),
                              Type::Body, Token::Muted},
                     m_table->onCard("export", tr("Events stay on this computer.")),
                     row(8, {add, Stretch{}, change, drop}), trouble, Stretch{}}),
         0);
    auto* call =
        new LiveCall{this, file.link(), "audit.status", [this, trouble](const Reply& reply) {
                         m_states = objectsOf(reply.result["forward"]);
                         QStringList lines;
                         for (const QJsonObject& state : std::as_const(m_states)) {
                             const QString words = textOf(
                                 state[state["failing"].toBool() ? "last_error" : "warning"]);
                             if (!words.isEmpty())
                                 lines.append(tr("%1: %2").arg(textOf(state["name"]), words));
                         }
                         trouble->say(lines.join('\n'), Token::Warning);
                         refresh();
                     }};
    call->refreshEvery(std::chrono::seconds{2});
    connect(&file, &SettingsFile::changed, this, &ForwardingTab::refresh);
    connect(m_table, &Table::chosen, this, &ForwardingTab::editCollector);
}

void ForwardingTab::refresh()
{
    QList<TableRow> rows;
    for (const QJsonObject& collector : objectsOf(m_file["forward"])) {
        const auto state = std::ranges::find(m_states, collector["name"],
                                             [](const QJsonObject& each) { return each["name"]; });
        rows.append(
            {collector["name"].toString(),
             {{textOf(collector["name"])},
              Cell::code(textOf(collector["url"])),
              Cell::of(state == m_states.end() ? Status{} : deliveryOf(*state)),
              Cell::muted(dotted({textOf(collector["type"]), textOf(collector["format"])}))},
             collector});
    }
    m_table->setRows(rows);
}

void ForwardingTab::editCollector(const QJsonObject& collector)
{
    const bool isNew = collector.isEmpty();
    auto* dialog = new FormDialog{
        window(), isNew ? tr("Add a collector") : tr("Change %1").arg(textOf(collector["name"])),
        tr("Save")};
    QLineEdit* name = dialog->addLine("name", tr("Name"), "siem", {}, Type::Body);
    QComboBox* type = dialog->addChoice(
        "type", tr("Kind"),
        {{"syslog", "Syslog"}, {"splunk", "Splunk HEC"}, {"otlp", "OpenTelemetry (OTLP)"}});
    QLineEdit* url = dialog->addLine("url", tr("Address"));
    QLineEdit* token = dialog->addLine(
        "token_secret", tr("Name of the secret that holds its token"), "SPLUNK_TOKEN");
    QComboBox* format =
        dialog->addChoice("format", tr("Format"), {{{}, "JSON"}, {"ocsf", "OCSF"}, {"cef", "CEF"}});
    QComboBox* start = dialog->addChoice(
        "start", tr("Send"),
        {{{}, tr("Events from now on")}, {"beginning", tr("The whole log, and what follows")}});
    for (QLineEdit* line : {name, url, token})
        line->setText(collector[line->objectName()].toString());
    for (QComboBox* box : {type, format, start})
        choose(box, collector[box->objectName()].toString().toLower());
    name->parentWidget()->setVisible(isNew);
    start->parentWidget()->setVisible(isNew);
    const auto follow = [=] {
        const QString kind = chosenIn(type);
        url->setPlaceholderText(kind == "syslog"   ? "tls://logs.example.com:6514"
                                : kind == "splunk" ? "https://splunk.example.com:8088"
                                                   : "https://otel.example.com:4318");
        token->parentWidget()->setVisible(kind == "splunk");
        format->parentWidget()->setVisible(kind != "otlp");
    };
    connect(type, &QComboBox::currentIndexChanged, dialog, follow);
    follow();
    dialog->ask([=, this] {
        const QString named = name->text().trimmed();
        if (named.isEmpty()
            || (isNew && std::ranges::count(m_table->rows(), named, &TableRow::id) > 0)) {
            dialog->refuse(tr("Give it a name of its own."), name);
            return;
        }
        if (url->text().trimmed().isEmpty())
            return dialog->refuse(tr("Type its address."), url);
        const QString kind = chosenIn(type);
        QJsonArray edits;
        for (const auto& [key, value] : QList<std::pair<QString, QString>>{
                 {"type", kind},
                 {"url", url->text().trimmed()},
                 {"token_secret", kind == "splunk" ? token->text().trimmed() : ""},
                 {"format", kind == "otlp" ? "" : chosenIn(format)},
                 {"start", chosenIn(start)}}) {
            if (value != collector[key].toString())
                edits.append(SettingsFile::setting("forward", named, key, value));
        }
        m_file.edit(edits, dialog->finisher());
    });
}

void ForwardingTab::remove()
{
    const QString name = m_table->selected().value("name").toString();
    FormDialog* dialog = confirmation(
        window(), tr("Stop sending to %1?").arg(inert(name)),
        tr("If you add it again under this name, it gets what it missed."), tr("Remove"));
    dialog->ask([this, dialog, name] {
        m_file.edit({SettingsFile::setting("forward", name, {}, {})}, dialog->finisher());
    });
}

} // namespace cordon::ui
