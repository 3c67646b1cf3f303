#pragma once

#include "ui/pages/sandboxes/SandboxView.h"

class QPushButton;

namespace cordon::ui {

class LiveCall;
class Notice;
class ReachSummary;
class Table;

/// What a sandbox can reach, and the folders that it is granted.
class AccessTab final : public SandboxView {
    Q_OBJECT
public:
    explicit AccessTab(Context& context);

private:
    void switched() override;
    void takeHosts(const Reply& reply);
    void takeMounts(const Reply& reply);
    void grant();

    ReachSummary* m_reach;
    Table* m_mounts;
    Table* m_hosts;
    Notice* m_error;
    QPushButton* m_grant;
    LiveCall* m_accessCall;
    LiveCall* m_mountsCall;
};

} // namespace cordon::ui
