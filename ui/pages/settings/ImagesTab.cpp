#include "ui/pages/settings/ImagesTab.h"

#include "ui/pages/settings/ImageList.h"
#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/Table.h"
#include "ui/widgets/TaskView.h"

namespace cordon::ui {

ImagesTab::ImagesTab(EngineLink& link)
    : m_agents{new Table{"agents",
                         tr("Agents"),
                         {{tr("Agent")}, {tr("Version")}, {tr("Keys"), Table::Column::Wide}}}},
      m_task{new TaskView{"agentOutcome", link}},
      m_call{new LiveCall{this, link, "agent.list", [this](const Reply& reply) { take(reply); }}}
{
    QPushButton* update =
        pressing(button("updateAgent", tr("Install or update")), this, [this] { install(); });
    const auto follow = [this, update] {
        update->setEnabled(m_agents->selected().value("source").isString() && !m_task->isRunning());
    };
    connect(m_agents, &Table::changed, update, follow);
    connect(m_task, &TaskView::runningChanged, update, follow);
    follow();
    m_agents->growTo(10);
    fill(this,
         column(24, {new ImageList{link},
                     column(8, {sectionTitle(tr("Agents"), {update}), m_task,
                                m_agents->onCard("package", tr("No agent is known."))}),
                     Stretch{}}),
         0);
}

void ImagesTab::take(const Reply& reply)
{
    if (!reply.ok())
        m_task->fail(reply.error);
    QList<TableRow> rows;
    for (const QJsonObject& agent : objectsOf(reply.result["agents"])) {
        Cell version = Cell::muted(agent["source"].isString() ? tr("Installed on first use")
                                                              : tr("Nothing to install"));
        if (agent["problem"].isString())
            version = {sentence(agent["problem"].toString()), Token::Danger, Type::Body, "warning"};
        else if (agent["installed"].isString())
            version = {textOf(agent["installed"]), Token::Ok, Type::Body, "check"};
        rows.append({agent["name"].toString(),
                     {{textOf(agent["title"])},
                      version,
                      {textsOf(agent["keys"]).join(", "), Token::Muted, Type::Code}},
                     agent});
    }
    m_agents->setRows(rows);
}

void ImagesTab::install()
{
    const QJsonObject agent = m_agents->selected();
    const QString title = textOf(agent["title"]);
    m_task->run(tr("Installing %1").arg(title), "agent.update",
                {{"agent", agent["name"]}, {"while_connected", true}},
                [this, title](const Reply& reply) {
                    m_task->succeed((reply.result["updated"].toBool() ? tr("%1 %2 is installed.")
                                                                      : tr("%1 %2 is the newest."))
                                        .arg(title, textOf(reply.result["installed"])));
                    m_call->restart();
                });
}

} // namespace cordon::ui
