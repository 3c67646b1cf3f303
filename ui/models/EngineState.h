#pragma once

#include "ui/client/EngineLink.h"
#include "ui/models/ListModel.h"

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

    /// Of one kind, or of all if `kind` is empty.
    [[nodiscard]] int violationCount(const QString& kind = {}) const;
    /// Whether the log holds older violations than those counted.
    [[nodiscard]] bool hasOlderViolations() const { return m_hasOlderViolations; }

    /// Takes the reply to an answer, which may come ahead of its notification.
    void apply(const Approval& approval);

signals:
    void sandboxesChanged();
    void approvalsChanged();
    void approvalEnded(const cordon::ui::Approval& approval);
    void violationsChanged();
    void recorded(const cordon::ui::AuditEvent& event);

private:
    void load();
    void loadViolations();
    void take(const QString& method, const QJsonObject& params);
    void apply(Sandbox sandbox);
    void apply(const AuditEvent& event);
    void count(const AuditEvent& violation);

    EngineLink& m_link;
    ListModel<Sandbox> m_sandboxes;
    ListModel<Approval> m_approvals;
    ListModel<ViolationGroup> m_violations;
    /// Those that arrive while the older ones are being listed.
    std::optional<QList<AuditEvent>> m_earlyViolations;
    qint64 m_lastViolation = -1;
    bool m_hasOlderViolations = false;
};

} // namespace cordon::ui
