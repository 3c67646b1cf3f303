#include "ui/pages/rules/ProjectChooser.h"

#include "ui/widgets/FormDialog.h"
#include "ui/widgets/LiveCall.h"

#include <QComboBox>
#include <QFileInfo>

namespace cordon::ui {

ProjectChooser::ProjectChooser(EngineState& engine)
    : m_engine{engine}, m_box{comboBox("project", tr("Project"), {{{}, tr("No project")}})}
{
    m_box->setFixedWidth(280);
    QPushButton* other = pressing(
        iconButton("otherProject", "folder", tr("Choose another project’s folder")), this, [this] {
            pickFolder(this, chosenIn(m_box), [this](const QString& folder) {
                offer(folder);
                choose(m_box, folder);
            });
        });
    fill(this, row(4, {m_box, other}), 0);
    connect(m_box, &QComboBox::currentIndexChanged, this, [this] {
        m_hasChosen = true;
        m_box->setToolTip(m_box->currentData(Qt::ToolTipRole).toString());
        emit changed();
    });
    new LiveCall{this, engine.link(), "changes.runs", [this](const Reply& reply) { list(reply); }};
}

void ProjectChooser::list(const Reply& runs)
{
    for (const QJsonObject& run : objectsOf(runs.result["runs"]))
        offer(run["workspace"].toString());
    for (const Sandbox& sandbox : m_engine.sandboxes().records())
        offer(sandbox.json["workspace"].toString());
    if (!m_hasChosen && m_box->count() > 1)
        m_box->setCurrentIndex(1);
}

void ProjectChooser::offer(const QString& folder)
{
    if (m_box->findData(folder) >= 0 || !QFileInfo{folder}.isDir())
        return;
    const QString name = inert(QFileInfo{folder}.fileName());
    m_box->addItem(icon("folder", Token::Muted), m_box->findText(name) < 0 ? name : inert(folder),
                   folder);
    m_box->setItemData(m_box->count() - 1, plainToolTip(inert(folder)), Qt::ToolTipRole);
}

QJsonObject ProjectChooser::scope() const
{
    const QString folder = chosenIn(m_box);
    if (folder.isEmpty())
        return {};
    QJsonObject scope{{"workspace", folder}};
    for (const Sandbox& sandbox : m_engine.sandboxes().records()) {
        for (const QString member : {"agent", "policy"}) {
            if (sandbox.json["workspace"] == folder && sandbox.json[member].isString())
                scope[member] = sandbox.json[member];
        }
    }
    return scope;
}

void ProjectChooser::chooseThatOf(const QString& sandboxId, const std::function<void()>& then)
{
    m_engine.link().call("changes.runs", {}, this, [this, sandboxId, then](const Reply& reply) {
        list(reply);
        for (const QJsonObject& run : objectsOf(reply.result["runs"])) {
            if (run["sandbox_id"] == sandboxId)
                choose(m_box, run["workspace"].toString());
        }
        if (const Sandbox* sandbox = m_engine.sandboxes().find(sandboxId))
            choose(m_box, sandbox->json["workspace"].toString());
        then();
    });
}

} // namespace cordon::ui
