#include "ui/pages/sandboxes/SnapshotsTab.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"
#include "ui/widgets/TaskView.h"

#include <QComboBox>
#include <QLineEdit>

namespace cordon::ui {

SnapshotsTab::SnapshotsTab(Context& context)
    : SandboxView{context}, m_table{new Table{"snapshots",
                                              tr("Snapshots"),
                                              {{tr("Snapshot"), Table::Column::Wide},
                                               {tr("Taken")},
                                               {tr("Size"), Table::Column::OptionalNumber}}}},
      m_task{new TaskView{"snapshotOutcome", context.link()}},
      m_call{new LiveCall{this, context.link(), "snapshot.list", [this] { return naming(); },
                          [this](const Reply& reply) { take(reply); }}}
{
    QPushButton* save =
        pressing(button("saveSnapshot", tr("Take one…")), this, [this] { askToSave(); });
    QPushButton* fork = pressing(button("fork", tr("Fork…")), this, [this] { askToFork(); });
    QPushButton* restore =
        pressing(button("restoreSnapshot", tr("Restore…")), this, [this] { confirmRestoring(); });
    QPushButton* remove =
        pressing(button("removeSnapshot", tr("Delete…")), this, [this] { confirmRemoval(); });
    const auto follow = [=, this] {
        const bool free = sandbox() != nullptr && !sandbox()->isolated && !m_task->isRunning();
        for (QPushButton* each : {save, fork})
            each->setEnabled(free);
        for (QPushButton* each : {restore, remove})
            each->setEnabled(free && !m_table->selected().isEmpty());
    };
    connect(m_table, &Table::changed, this, follow);
    connect(m_task, &TaskView::runningChanged, this, follow);
    connect(this, &SnapshotsTab::availabilityChanged, this, follow);
    connect(&context.engine, &EngineState::sandboxesChanged, this, follow);
    m_call->refreshEvery(std::chrono::seconds{10});
    fill(this,
         column(8, {m_task,
                    Grow{m_table->onCard(
                        "copy", tr("A snapshot is a copy of the sandbox’s own disk. Your folder is "
                                   "not part of it: Changes undoes what happens there."))},
                    row(8, {save, fork, Stretch{}, restore, remove})}),
         0);
}

void SnapshotsTab::switched()
{
    m_table->setRows({});
    if (!m_task->isRunning())
        m_task->succeed({});
    m_call->restart();
    emit availabilityChanged();
}

void SnapshotsTab::take(const Reply& reply)
{
    QList<TableRow> rows;
    for (const QJsonObject& snapshot : objectsOf(reply.result["snapshots"])) {
        rows.prepend({snapshot["name"].toString(),
                      {Cell::code(textOf(snapshot["name"])),
                       {Wording::moment(timeOf(snapshot["taken_at"]))},
                       {Wording::size(snapshot["bytes"].toInteger())}},
                      snapshot});
    }
    m_table->setRows(rows);
}

void SnapshotsTab::askToSave()
{
    auto* dialog = new FormDialog{window(), tr("Take a snapshot"), tr("Take it")};
    QLineEdit* name = dialog->addLine("snapshotName", tr("Name"), tr("optional"),
                                      tr("The sandbox pauses while its disk is copied, and is kept "
                                         "from then on."));
    dialog->ask([this, dialog, name, id = sandboxId()] {
        context().link().call("snapshot.save", {{"sandbox", id}, {"name", name->text().trimmed()}},
                              this, dialog->finisher([this](const Reply&) { m_call->restart(); }));
    });
}

void SnapshotsTab::askToFork()
{
    auto* dialog = new FormDialog{window(), tr("Fork %1").arg(sandbox()->name), tr("Start it")};
    Choices sources{{{}, tr("Its disk as it is now")}};
    for (const TableRow& snapshot : m_table->rows())
        sources.append({snapshot.id, tr("The snapshot %1").arg(inert(snapshot.id))});
    QComboBox* source = dialog->addChoice("forkFrom", tr("Copy"), sources);
    choose(source, m_table->selected()["name"].toString());
    QLineEdit* name = dialog->addLine("forkName", tr("Name"), tr("optional"));
    QLineEdit* folder = dialog->addFolder("forkFolder", tr("Folder"));
    folder->setText(sandbox()->json["workspace"].toString());
    dialog->ask([=, this, id = sandboxId()] {
        QJsonObject params{{"sandbox", id}, {"workspace", typedPath(folder)}};
        if (!name->text().trimmed().isEmpty())
            params["name"] = name->text().trimmed();
        if (!chosenIn(source).isEmpty())
            params["snapshot"] = chosenIn(source);
        context().link().call(
            "sandbox.fork", params, this, dialog->finisher([this](const Reply& reply) {
                m_task->succeed(
                    tr("%1 runs, with a copy of the disk.").arg(textOf(reply.result["name"])));
            }));
    });
}

void SnapshotsTab::confirmRestoring()
{
    const QJsonValue name = m_table->selected()["name"];
    FormDialog* dialog = confirmation(
        window(), tr("Restore the snapshot %1?").arg(textOf(name)),
        tr("Whatever runs in the sandbox ends, and what is on its disk now is lost. Your folder "
           "stays as it is."),
        tr("Restore"));
    dialog->ask([this, dialog, name, id = sandboxId()] {
        dialog->accept();
        run(tr("Restoring"), "snapshot.restore", {{"sandbox", id}, {"name", name}},
            tr("Restored the snapshot %1.").arg(textOf(name)));
    });
}

void SnapshotsTab::confirmRemoval()
{
    const QJsonValue name = m_table->selected()["name"];
    FormDialog* dialog = confirmation(window(), tr("Delete the snapshot %1?").arg(textOf(name)),
                                      tr("It cannot be brought back."), tr("Delete"));
    dialog->ask([this, dialog, name, id = sandboxId()] {
        dialog->accept();
        run(tr("Deleting"), "snapshot.remove", {{"sandbox", id}, {"name", name}}, {});
    });
}

void SnapshotsTab::run(const QString& step, const QString& method, const QJsonObject& params,
                       const QString& outcome)
{
    m_task->run(step, method, params, [this, outcome](const Reply&) {
        m_task->succeed(outcome);
        m_call->restart();
    });
}

} // namespace cordon::ui
