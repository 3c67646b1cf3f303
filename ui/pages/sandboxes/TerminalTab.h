#pragma once

#include "ui/pages/sandboxes/SandboxView.h"

namespace cordon::ui {

class TerminalPane;

/// Keeps each sandbox's terminals open while another sandbox is shown.
class TerminalTab final : public SandboxView {
    Q_OBJECT
public:
    explicit TerminalTab(Context& context);

    /// To the command of the sandbox that is shown.
    void join();

private:
    void switched() override;
    /// Those with nothing open, and those whose sandbox is gone.
    void dropUnused();

    QHash<QString, TerminalPane*> m_panes;
};

} // namespace cordon::ui
