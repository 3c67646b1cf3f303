#pragma once

#include "ui/client/EngineLink.h"
#include "ui/models/ListModel.h"
#include "ui/widgets/Throttle.h"

namespace cordon::ui {

/// The violations of one kind, target and sandbox. What the guest reported is grouped apart.
struct ViolationGroup {
    QString id;
    AuditEvent latest;
    int count = 0;
};

[[nodiscard]] Row rowOf(const Sandbox& sandbox);
[[nodiscard]] Row rowOf(const Approval& approval);
[[nodiscard]] Row rowOf(const ViolationGroup& group);

/// The window's live copy of what the engine knows, shared by the pages. While the engine is
/// away it keeps the last state seen, but for pending requests.
class EngineState final : public QObject {
    Q_OBJECT
public:
    static constexpr int maxViolationGroups = 500;

    explicit EngineState(EngineLink& link);

    [[nodiscard]] EngineLink& link() { return m_link; }
    [[nodiscard]] ListModel<Sandbox>& sandboxes() { return m_sandboxes; }
    /// The pending ones, oldest first.
    [[nodiscard]] ListModel<Approval>& approvals() { return m_approvals; }
    /// The latest first.
    [[nodiscard]] ListModel<ViolationGroup>& violations() { return m_violations; }

    /// Those that are raised, as the engine describes them.
    [[nodiscard]] const QList<QJsonObject>& alerts() const { return m_alerts; }
    /// Why the log cannot be written, or empty.
    [[nodiscard]] const QString& logProblem() const { return m_logProblem; }

    /// Of one kind, or of all if `kind` is empty.
    [[nodiscard]] int violationCount(const QString& kind = {}) const;
    /// Lists everything afresh, as it does whenever the engine comes up.
    void load();
    /// Whether the log holds older violations than those counted.
    [[nodiscard]] bool hasOlderViolations() const { return m_hasOlderViolations; }

    /// Takes the reply to an answer, which may come ahead of its notification.
    void apply(const Approval& approval);

signals:
    void sandboxesChanged();
    void approvalsChanged();
    void approvalEnded(const cordon::ui::Approval& approval);
    void violationsChanged();
    void alertsChanged();
    void logProblemChanged();
    void recorded(const cordon::ui::AuditEvent& event);

private:
    /// `newer` are those that are listed so far, the newest first.
    void loadViolations(const QList<AuditEvent>& newer);
    void loadAlerts();
    void takeLogState(const QJsonValue& state);
    void showActivity();
    void take(const QString& method, const QJsonObject& params);
    void apply(Sandbox sandbox);
    void apply(const AuditEvent& event);
    void count(const AuditEvent& violation);

    EngineLink& m_link;
    ListModel<Sandbox> m_sandboxes;
    ListModel<Approval> m_approvals;
    ListModel<ViolationGroup> m_violations;
    QList<QJsonObject> m_alerts;
    QString m_logProblem;
    /// By sandbox id, the latest event that its row does not show yet.
    QHash<QString, AuditEvent> m_activity;
    Throttle m_showingActivity;
    Throttle m_tellingViolations;
    /// Those that arrive while the older ones are being listed.
    std::optional<QList<AuditEvent>> m_earlyViolations;
    qint64 m_lastViolation = -1;
    bool m_hasOlderViolations = false;
};

} // namespace cordon::ui
