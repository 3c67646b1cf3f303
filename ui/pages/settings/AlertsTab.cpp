#include "ui/pages/settings/AlertsTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"

#include <QCheckBox>
#include <QLineEdit>

namespace cordon::ui {
namespace {

/// A number or a text of the file's, as it is typed.
QString typedForm(const QJsonValue& value)
{
    return value.isDouble() ? QString::number(value.toDouble(), 'g', 15) : value.toString();
}

QJsonValue typedValue(const QLineEdit* line)
{
    bool isNumber = false;
    const double number = line->text().toDouble(&isNumber);
    return isNumber ? QJsonValue{number} : QJsonValue{line->text().trimmed()};
}

} // namespace

AlertsTab::AlertsTab(SettingsFile& file)
    : m_file{file}, m_table{new Table{"alertRules",
                                      tr("Alerts"),
                                      {{tr("Alert"), Table::Column::Wide},
                                       {tr("Above"), Table::Column::Number},
                                       {tr("Within"), Table::Column::Number},
                                       {tr("Then")}}}},
      m_targets{new Facts{Qt::Horizontal}}, m_endpoint{new Facts{Qt::Horizontal}}
{
    QPushButton* change = pressing(button("changeAlert", tr("Change…")), this,
                                   [this] { editAlert(m_table->selected()); });
    QPushButton* targets =
        pressing(button("changeTargets", tr("Change…")), this, [this] { editTargets(); });
    QPushButton* endpoint =
        pressing(button("changeEndpoint", tr("Change…")), this, [this] { editEndpoint(); });
    targets->setAccessibleName(tr("Change the targets"));
    endpoint->setAccessibleName(tr("Change the endpoint"));
    m_table->enableWhileSelected(change);
    m_table->growTo(8);
    fill(this,
         column(24, {column(8, {sectionTitle(tr("Alerts"), {change}),
                                m_table->onCard("bell", tr("Loading…"))}),
                     column(8, {sectionTitle(tr("Other targets of the overview"), {targets}),
                                frame("card", column(0, {m_targets}), 16)}),
                     column(8, {sectionTitle("Prometheus", {endpoint}),
                                frame("card", column(0, {m_endpoint}), 16)}),
                     Stretch{}}),
         0);
    auto* rules =
        new LiveCall{this, file.link(), "alert.list", [this](const Reply& reply) { take(reply); }};
    auto* levels = new LiveCall{
        this, file.link(), "levels.get", [this](const Reply& reply) {
            QHash<QString, double> limits;
            for (const QJsonObject& level : objectsOf(reply.result["levels"]))
                limits.insert(level["name"].toString(), level["threshold"].toDouble());
            m_targets->set(
                {{tr("Success rate"),
                  tr("At least %1")
                      .arg(tr("%1%", "a percentage")
                               .arg(QLocale{}.toString(limits["success_rate"])))},
                 {tr("Spawn time"), tr("At most %1").arg(Wording::duration(limits["spawn"]))},
                 {tr("Approval wait"),
                  tr("At most %1").arg(Wording::duration(limits["approval_wait"]))}});
        }};
    for (LiveCall* call : {rules, levels})
        connect(&file, &SettingsFile::changed, call, &LiveCall::restart);
    connect(&file, &SettingsFile::changed, this, &AlertsTab::refresh);
    connect(m_table, &Table::chosen, this, &AlertsTab::editAlert);
    refresh();
}

void AlertsTab::take(const Reply& reply)
{
    QList<TableRow> rows;
    for (const QJsonObject& rule : objectsOf(reply.result["rules"])) {
        const Status effect = !rule["enabled"].toBool() ? Status{tr("Off"), "minus"}
                              : rule["isolate"].toBool()
                                  ? Status{tr("Isolate"), "lock", Token::Danger}
                                  : Status{tr("Tell me"), "bell", Token::Text};
        rows.append({rule["name"].toString(),
                     {{Wording::alert(textOf(rule["name"]))},
                      {rule["above"].isDouble() ? QLocale{}.toString(rule["above"].toInteger())
                                                : textOf(rule["above"])},
                      {textOf(rule["window"])},
                      Cell::of(effect)},
                     rule});
    }
    m_table->setRows(rows);
}

void AlertsTab::refresh()
{
    const QString address = textOf(m_file["metrics"]["listen"]);
    m_endpoint->set(
        {{tr("Metrics"), address.isEmpty() ? tr("Off") : "http://" + address + "/metrics",
          address.isEmpty() ? Type::Body : Type::Code}});
}

void AlertsTab::editAlert(const QJsonObject& rule)
{
    auto* dialog = new FormDialog{window(), Wording::alert(textOf(rule["name"])), tr("Save")};
    const QList<QLineEdit*> lines{dialog->addLine("above", tr("Above"), tr("the default")),
                                  dialog->addLine("window", tr("Within"), tr("the default"),
                                                  tr("A time, such as 30s, 5m or 1h."))};
    const QList<QCheckBox*> boxes{
        dialog->add(checkBox("enabled", tr("Raise this alert"))),
        dialog->add(checkBox("isolate", tr("Isolate the sandbox, for good"))),
        dialog->add(checkBox("webhook", tr("Tell the sandbox’s webhook")))};
    for (QLineEdit* line : lines) {
        line->setText(typedForm(rule[line->objectName()]));
        line->parentWidget()->setVisible(!rule[line->objectName()].isNull());
    }
    for (QCheckBox* box : boxes) {
        box->setChecked(rule[box->objectName()].toBool());
        box->setVisible(!rule[box->objectName()].isNull());
    }
    dialog->ask([=, this] {
        QJsonArray edits;
        const auto note = [&](const QString& key, const QJsonValue& value, bool always) {
            if (!rule[key].isNull() && (always || value != rule[key]))
                edits.append(SettingsFile::setting("alert", rule["name"].toString(), key, value));
        };
        for (const QLineEdit* line : lines) {
            const bool isTime = rule[line->objectName()].isString();
            note(line->objectName(), isTime ? line->text().trimmed() : typedValue(line), false);
        }
        // Left out, the webhook would follow the isolation.
        for (const QCheckBox* box : boxes)
            note(box->objectName(), box->isChecked(),
                 box == boxes[2] && boxes[1]->isChecked() != rule["isolate"].toBool());
        m_file.edit(edits, dialog->finisher());
    });
}

void AlertsTab::editTargets()
{
    auto* dialog = new FormDialog{window(), tr("Other targets of the overview"), tr("Save")};
    const QList<QLineEdit*> lines{
        dialog->addLine("success_rate", tr("Success rate"), tr("the default"),
                        tr("A percentage, such as 95.")),
        dialog->addLine("spawn", tr("Spawn time"), tr("the default"),
                        tr("A time, such as 30s, 5m or 1h.")),
        dialog->addLine("approval_wait", tr("Approval wait"), tr("the default"))};
    for (QLineEdit* line : lines)
        line->setText(typedForm(m_file["levels"][line->objectName()]));
    dialog->ask([=, this] {
        QJsonArray edits;
        for (const QLineEdit* line : lines)
            edits.append(SettingsFile::setting("levels", {}, line->objectName(), typedValue(line)));
        m_file.edit(edits, dialog->finisher());
    });
}

void AlertsTab::editEndpoint()
{
    auto* dialog = new FormDialog{window(), "Prometheus", tr("Save")};
    QLineEdit* listen =
        dialog->addLine("listen", tr("Serve metrics at"), "127.0.0.1:9464",
                        tr("Leave it empty to serve none. Every user of this computer can read "
                           "them, with the names of your sandboxes."));
    listen->setText(m_file["metrics"]["listen"].toString());
    dialog->ask([=, this] {
        m_file.edit({SettingsFile::setting("metrics", {}, "listen", listen->text().trimmed())},
                    dialog->finisher());
    });
}

} // namespace cordon::ui
