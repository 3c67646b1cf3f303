#pragma once

#include "ui/pages/sandboxes/SandboxView.h"

namespace cordon::ui {

class LiveCall;
class Notice;
class Table;

/// Where a sandbox's traffic went, by host.
class NetworkTab final : public SandboxView {
    Q_OBJECT
public:
    explicit NetworkTab(Context& context);

private:
    void switched() override;
    void take(const Reply& reply);

    Table* m_table;
    Notice* m_remark;
    LiveCall* m_call;
};

} // namespace cordon::ui
