#include "ui/pages/SandboxesPage.h"

#include "ui/models/EngineState.h"
#include "ui/pages/CreateDialog.h"
#include "ui/pages/SandboxDetail.h"
#include "ui/widgets/Parts.h"
#include "ui/widgets/RowList.h"

namespace cordon::ui {

SandboxesPage::SandboxesPage(EngineState& engine)
    : m_engine{engine}, m_list{new RowList{"sandboxes", tr("Sandboxes"), engine.sandboxes()}}
{
    QPushButton* add = iconButton("create", "plus", tr("Create sandbox"));
    QPushButton* first = button("createFirst", tr("Create sandbox"), "primary");
    for (QPushButton* create : {add, first}) {
        connect(create, &QPushButton::clicked, this, &SandboxesPage::openCreateDialog);
        enableWhileUp(create, engine.link());
    }

    QBoxLayout* top = row(8, {Grow{heading(tr("Sandboxes"))}, add});
    top->setContentsMargins(12, 12, 0, 0);
    auto* side = new QWidget;
    side->setFixedWidth(300);
    fill(side, column(12, {top, m_list}), 12);
    auto* detail = new SandboxDetail{engine};
    auto* content = new QWidget;
    fill(content, row(0, {side, hairline(Qt::Vertical), Grow{detail}}), 0);

    auto* empty = new QWidget;
    fill(empty,
         column(0, {heading(tr("Sandboxes")),
                    Grow{new EmptyState{"sandbox", tr("No sandboxes yet."), first}}}),
         24);
    fill(this, column(0, {contentOrEmpty(engine.sandboxes(), content, empty)}), 0);

    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, detail](const QModelIndex& current) {
                detail->setSandbox(m_engine.sandboxes().records().value(current.row()).id);
            });
    m_list->keepOneSelected();
}

void SandboxesPage::select(const QString& id)
{
    if (const int at = m_engine.sandboxes().rowWith(id); at >= 0)
        m_list->setCurrentIndex(m_engine.sandboxes().index(at));
}

void SandboxesPage::openCreateDialog()
{
    if (!m_engine.link().isUp())
        return;
    auto* dialog = new CreateDialog{m_engine, this};
    connect(dialog, &CreateDialog::created, this, &SandboxesPage::select);
    dialog->open();
}

} // namespace cordon::ui
