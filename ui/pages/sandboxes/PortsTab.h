#pragma once

#include "ui/pages/sandboxes/SandboxView.h"

class QPushButton;

namespace cordon::ui {

class Notice;
class Table;

/// A sandbox's servers that this computer can reach.
class PortsTab final : public SandboxView {
    Q_OBJECT
public:
    explicit PortsTab(Context& context);

private:
    void switched() override;
    void refresh();
    void publish();

    Table* m_table;
    Notice* m_error;
    QPushButton* m_add;
};

} // namespace cordon::ui
