#include "ui/pages/settings/MachinesTab.h"

#include "ui/pages/settings/HostList.h"
#include "ui/pages/settings/SettingsFile.h"
#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Table.h"
#include "ui/widgets/TaskView.h"

#include <QComboBox>
#include <QLineEdit>

namespace cordon::ui {
namespace {

Choices backends()
{
    return {{"qemu", "QEMU"},
            {"qemu-console", MachinesTab::tr("QEMU, over its console")},
            {"cloud-hypervisor", MachinesTab::tr("cloud-hypervisor (not run by Cordon’s makers)")}};
}

TableRow startRow(const QJsonObject& time)
{
    const QHash<QString, QString> titles{
        {"exec", MachinesTab::tr("A command in a running microVM")},
        {"pool", MachinesTab::tr("A microVM from the pool")},
        {"cold", MachinesTab::tr("A microVM, booted")},
        {"container", MachinesTab::tr("A container")}};
    const QString name = time["name"].toString();
    const auto figure = [&time](const char* key) {
        return Cell{time[key].isNull()
                        ? QString{"–"}
                        : MachinesTab::tr("%1 ms").arg(QLocale{}.toString(time[key].toInt()))};
    };
    return {name,
            {{dotted({titles.value(name), sentence(time["problem"].toString())})},
             figure("median_ms"),
             figure("p95_ms")},
            time};
}

} // namespace

MachinesTab::MachinesTab(EngineLink& link)
    : m_file{new SettingsFile{this, link, "machines"}}, m_problem{new Notice{"machinesProblem"}},
      m_facts{new Facts{Qt::Horizontal}},
      m_call{new LiveCall{this, link, "pool.status", [this](const Reply& reply) {
                              m_pool = reply.result;
                              refresh();
                          }}}
{
    QPushButton* change =
        pressing(button("changeMachines", tr("Change…")), this, [this] { edit(); });
    QPushButton* asText = pressing(button("editMachines", tr("Edit engine.toml…"), "quiet"), this,
                                   [this] { m_file->editAsText(this); });
    m_facts->setObjectName("machineFacts");
    m_call->refreshEvery(std::chrono::seconds{2});
    connect(m_file, &SettingsFile::changed, m_call, &LiveCall::restart);
    fill(this,
         column(24, {column(8, {sectionTitle(tr("This computer"), {asText, change}), m_problem,
                                frame("card", column(0, {m_facts}), 16)}),
                     new HostList{link}, makeStartTimes(), Stretch{}}),
         0);
}

void MachinesTab::refresh()
{
    m_problem->say(m_file->problem(), Token::Danger);
    m_facts->parentWidget()->setVisible(!m_pool.isEmpty());
    const int size = m_pool["size"].toInt();
    const int queued = m_pool["queued"].toInt();
    QString backend;
    for (const auto& [value, words] : backends())
        backend = m_pool["backend"] == value ? words : backend;
    m_facts->set(
        {{tr("Booted and waiting"),
          size == 0 ? tr("None: the pool is off")
                    : tr("%1 of %2 microVMs").arg(m_pool["ready"].toInt()).arg(size)},
         {tr("Emptied when idle for"),
          size == 0 ? QString{} : Wording::duration(m_pool["idle_ms"].toDouble() / 1000)},
         {tr("Starts that wait their turn"), queued == 0 ? QString{} : QString::number(queued)},
         {tr("MicroVMs run on"), backend}});
}

void MachinesTab::edit()
{
    auto* dialog = new FormDialog{window(), tr("This computer"), tr("Save")};
    struct Line {
        const char* table;
        QLineEdit* field;
        QString before;
    };
    QList<Line> lines{
        {"pool", dialog->addLine("size", tr("MicroVMs to keep booted"), "2",
                                 tr("Each takes some memory. 0 turns the pool off."))},
        {"pool", dialog->addLine("idle", tr("Empty the pool when idle for"), "30m")},
        {"capacity", dialog->addLine("sandboxes", tr("Sandboxes at once"), "200")},
        {"capacity",
         dialog->addLine("free_memory", tr("Free memory that a start needs"), "512MiB")}};
    for (Line& line : lines) {
        line.before = (*m_file)[line.table][line.field->objectName()].toVariant().toString();
        line.field->setText(line.before);
    }
    QComboBox* backend = dialog->addChoice("backend", tr("MicroVMs run on"), backends());
    choose(backend, (*m_file)["microvm"]["backend"].toString().toLower());
    dialog->ask([=, this, backendBefore = chosenIn(backend)] {
        QJsonArray edits;
        for (const Line& line : lines) {
            const QString typed = line.field->text().trimmed();
            bool isNumber = false;
            const int number = typed.toInt(&isNumber);
            if (typed != line.before) {
                edits.append(
                    SettingsFile::setting(line.table, {}, line.field->objectName(),
                                          isNumber ? QJsonValue{number} : QJsonValue{typed}));
            }
        }
        if (chosenIn(backend) != backendBefore)
            edits.append(SettingsFile::setting("microvm", {}, "backend", chosenIn(backend)));
        m_file->edit(edits, dialog->finisher());
    });
}

QLayout* MachinesTab::makeStartTimes()
{
    auto* table = new Table{"startTimes",
                            tr("Start times"),
                            {{tr("What starts"), Table::Column::Wide},
                             {tr("Median"), Table::Column::Number},
                             {tr("Slowest"), Table::Column::Number}}};
    auto* task = new TaskView{"benchOutcome", m_file->link()};
    QPushButton* measure = pressing(button("measureStarts", tr("Measure")), this, [table, task] {
        task->run(tr("Starting sandboxes, five of each kind"), "engine.bench",
                  {{"while_connected", true}}, [table](const Reply& reply) {
                      QList<TableRow> rows;
                      std::ranges::transform(objectsOf(reply.result["times"]),
                                             std::back_inserter(rows), startRow);
                      table->setRows(rows);
                  });
    });
    connect(task, &TaskView::runningChanged, measure, &QWidget::setDisabled);
    table->growTo(4);
    return column(8, {sectionTitle(tr("Start times"), {measure}), task,
                      table->onCard("gauge", tr("See how long each kind of sandbox takes to start "
                                                "here. It takes about a minute."))});
}

} // namespace cordon::ui
