#include "ui/pages/sandboxes/TerminalTab.h"

#include "ui/terminal/TerminalPane.h"
#include "ui/widgets/Parts.h"

namespace cordon::ui {

TerminalTab::TerminalTab(Context& context) : SandboxView{context}
{
    fill(this, column(0, {}), 0);
    connect(&context.engine, &EngineState::sandboxesChanged, this, &TerminalTab::dropUnused);
}

void TerminalTab::join()
{
    if (TerminalPane* pane = m_panes.value(sandboxId()))
        pane->join();
}

void TerminalTab::switched()
{
    dropUnused();
    if (!sandboxId().isEmpty() && !m_panes.contains(sandboxId())) {
        auto* pane = new TerminalPane{context().engine, sandboxId(),
                                      context().programs.path("cordon-screen")};
        m_panes.insert(sandboxId(), pane);
        layout()->addWidget(pane);
    }
    for (const auto& [id, pane] : m_panes.asKeyValueRange())
        pane->setVisible(id == sandboxId());
}

void TerminalTab::dropUnused()
{
    m_panes.removeIf([this](QHash<QString, TerminalPane*>::iterator entry) {
        const bool unused = entry.key() != sandboxId()
                            && (entry.value()->isIdle()
                                || context().engine.sandboxes().find(entry.key()) == nullptr);
        if (unused) {
            entry.value()->hide();
            entry.value()->deleteLater();
        }
        return unused;
    });
}

} // namespace cordon::ui
