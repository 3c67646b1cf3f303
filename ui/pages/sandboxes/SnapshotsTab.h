#pragma once

#include "ui/pages/sandboxes/SandboxView.h"

namespace cordon::ui {

class LiveCall;
class Table;
class TaskView;

/// Copies of a sandbox's disk: taking and restoring them, and starting a new sandbox from one.
class SnapshotsTab final : public SandboxView {
    Q_OBJECT
public:
    explicit SnapshotsTab(Context& context);

signals:
    /// Whether the sandbox can have snapshots may have changed.
    void availabilityChanged();

private:
    void switched() override;
    void take(const Reply& reply);
    void askToSave();
    void askToFork();
    void confirmRestoring();
    void confirmRemoval();
    void run(const QString& step, const QString& method, const QJsonObject& params,
             const QString& outcome);

    Table* m_table;
    TaskView* m_task;
    LiveCall* m_call;
};

} // namespace cordon::ui
