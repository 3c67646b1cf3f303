#include "ui/pages/settings/RetentionTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/TaskView.h"

#include <QLineEdit>

namespace cordon::ui {

RetentionTab::RetentionTab(SettingsFile& file)
    : m_file{file}, m_periods{new Facts{Qt::Horizontal}},
      m_task{new TaskView{"retentionOutcome", file.link()}}
{
    auto* log = new Facts{Qt::Horizontal};
    QPushButton* change =
        pressing(button("changeRetention", tr("Change…")), this, [this] { editPeriods(); });
    QPushButton* backup = pressing(button("backup", tr("Back up…")), this, [this] { backUp(); });
    QPushButton* erase =
        pressing(button("erase", tr("Erase…")), this, [this] { askWhatToErase(); });
    m_periods->setObjectName("periods");
    fill(this,
         column(24, {column(8, {sectionTitle(tr("How long things are kept"), {change}),
                                frame("card", column(0, {m_periods}), 16)}),
                     column(8, {sectionTitle(tr("The audit log"), {backup, erase}), m_task,
                                frame("card", column(0, {log}), 16)}),
                     Stretch{}}),
         0);
    new LiveCall{this, file.link(), "audit.status", [log](const Reply& reply) {
                     const QJsonValue state = reply.result["log"];
                     log->set(
                         {{tr("Events"), QLocale{}.toString(state["events"].toInteger())},
                          {tr("Size"), Wording::size(state["bytes"].toInteger())},
                          {tr("Details are encrypted"), state["payload_key"] == "keyring"
                                                            ? tr("With a key in your keyring")
                                                            : tr("With a key in a private file")},
                          {tr("Signed by"), textOf(state["signer"]), Type::Code}});
                 }};
    connect(&file, &SettingsFile::changed, this, &RetentionTab::refresh);
    refresh();
}

void RetentionTab::refresh()
{
    const QJsonValue retention = m_file["retention"];
    m_periods->set({{tr("Details of events"), inert(retention["payloads"].toString(
                                                  retention["events"].toString(tr("For ever"))))},
                    {tr("Events"), inert(retention["events"].toString(tr("For ever")))},
                    {tr("Archived first in"), textOf(retention["archive"]), Type::Code}});
}

void RetentionTab::editPeriods()
{
    auto* dialog = new FormDialog{window(), tr("How long things are kept"), tr("Save"), "danger"};
    const QList<QLineEdit*> lines{
        dialog->addLine("payloads", tr("Details of events"), tr("for ever"),
                        tr("Command lines, paths and outputs. For 90 days, type 90d.")),
        dialog->addLine("events", tr("Events"), tr("for ever"),
                        tr("Who did what, and when. For seven years, type 7y.")),
        dialog->addFolder("archive", tr("Archive events first in"), tr("Optional."))};
    dialog->add(new Text{tr("What is older goes once you save, and cannot be brought back."),
                         Type::Body, Token::Warning});
    const QJsonValue before = m_file["retention"];
    for (QLineEdit* line : lines)
        line->setText(before[line->objectName()].toString());
    dialog->ask([=, this] {
        QJsonArray edits;
        for (const QLineEdit* line : lines) {
            if (line->text().trimmed() != before[line->objectName()].toString())
                edits.append(SettingsFile::setting("retention", {}, line->objectName(),
                                                   line->text().trimmed()));
        }
        m_file.edit(edits, dialog->finisher());
    });
}

void RetentionTab::backUp()
{
    pickFileToSave(
        this, tr("Back up the audit log"),
        "cordon-" + QDate::currentDate().toString(Qt::ISODate) + ".backup",
        [this](const QString& file) {
            m_task->run(
                tr("Backing up"), "audit.backup", {{"output", file}},
                [this, file](const Reply& reply) {
                    m_task->succeed(
                        tr("Saved %Ln event(s) to %1. It holds the log’s keys, so keep it private.",
                           nullptr, reply.result["events"].toInt())
                            .arg(inert(file)));
                });
        });
}

void RetentionTab::askWhatToErase()
{
    auto* dialog = new FormDialog{window(), tr("Erase details from the log"), tr("Count them")};
    QComboBox* by = dialog->addChoice("eraseBy", tr("Events"),
                                      {{"sandbox", tr("Of the sandbox")},
                                       {"project", tr("Of the project")},
                                       {"user", tr("Of the user")},
                                       {"text", tr("That hold the text")},
                                       {"pattern", tr("That match the pattern")}});
    QLineEdit* what = dialog->addLine("eraseWhat", tr("Name or text"));
    dialog->ask([=, this] {
        if (what->text().trimmed().isEmpty()) {
            dialog->refuse(tr("Say which events."), what);
            return;
        }
        const QJsonObject filter{{chosenIn(by), what->text().trimmed()}};
        QJsonObject counting = filter;
        counting["dry_run"] = true;
        m_file.link().call("audit.erase", counting, dialog,
                           dialog->finisher([this, filter](const Reply& reply) {
                               confirmErasure(filter, reply.result);
                           }));
    });
}

void RetentionTab::confirmErasure(QJsonObject filter, const QJsonObject& counted)
{
    const int count = counted["events"].toInt();
    if (count == 0) {
        m_task->succeed(tr("No event has such details."));
        return;
    }
    filter["before"] = counted["before"];
    FormDialog* dialog =
        confirmation(window(), tr("Erase the details of %Ln event(s)?", nullptr, count),
                     tr("They cannot be brought back. The events stay, with their sandbox’s and "
                        "project’s names, and the log still verifies."),
                     tr("Erase"));
    dialog->ask([this, dialog, filter] {
        m_file.link().call("audit.erase", filter, this,
                           dialog->finisher([this](const Reply& reply) {
                               m_task->succeed(tr("Erased the details of %Ln event(s).", nullptr,
                                                  reply.result["events"].toInt()));
                           }));
    });
}

} // namespace cordon::ui
