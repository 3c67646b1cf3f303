#include "ui/models/EngineState.h"

#include <QJsonArray>
#include <QLocale>

#include <utility>

namespace cordon::ui {
namespace {

template <typename Record>
QList<Record> recordsOf(const QJsonValue& array)
{
    QList<Record> records;
    for (const auto& item : array.toArray())
        records.append(Record::from(item.toObject()));
    return records;
}

} // namespace

QVariant RowModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row row = rowAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return row.title;
    case Qt::AccessibleTextRole:
        return dotted({row.title, row.status, row.subtitle, row.note});
    case Qt::ToolTipRole:
        return plainToolTip(dotted({row.title, row.subtitle}));
    default:
        return {};
    }
}

Row rowOf(const Sandbox& sandbox)
{
    const Status state = Wording::state(sandbox);
    const Status isolation = Wording::isolation(sandbox.isolation);
    const bool busy = sandbox.state == Sandbox::State::Running && !sandbox.activity.isEmpty();
    return {.icon = state.icon,
            .tone = state.tone,
            .title = sandbox.name,
            .subtitle = busy ? sandbox.activity : sandbox.command,
            .status = state.word,
            .note = isolation.word,
            .noteTone = isolation.tone == Token::Ok ? Token::Muted : isolation.tone};
}

Row rowOf(const Approval& approval)
{
    const RequestWords words = Wording::request(approval);
    const QStringList sentences{words.warning, approval.reason, approval.context.value(0)};
    return {
        .icon = words.icon,
        .tone = words.tone,
        .title = words.question(approval.sandbox),
        .subtitle = dotted({approval.paths.isEmpty() ? QString{} : shortened(approval.target, 500),
                            sentences.join(' ').trimmed()}),
        .status = EngineState::tr("Review…"),
        .note =
            EngineState::tr("Denied automatically at %1").arg(Wording::moment(approval.expiresAt))};
}

Row rowOf(const ViolationGroup& group)
{
    const AuditEvent& event = group.latest;
    const Status kind = Wording::violation(event);
    QString origin = event.reportedByGuest ? EngineState::tr("reported by the guest") : "";
    if (event.enforcedByGuest)
        origin = EngineState::tr("enforced by the guest");
    return {.icon = kind.icon,
            .tone = kind.tone,
            .title = event.target.isEmpty() ? kind.word : Wording::target(event),
            .titleType = Type::Code,
            .subtitle = dotted({kind.word, origin, event.sandbox}),
            .status = EngineState::tr("%Ln time(s)", nullptr, group.count),
            .note = Wording::moment(event.time)};
}

EngineState::EngineState(EngineLink& link)
    : m_link{link},
      m_showingActivity{this, std::chrono::milliseconds{500}, [this] { showActivity(); }},
      m_tellingViolations{this, std::chrono::milliseconds{200},
                          [this] { emit violationsChanged(); }}
{
    connect(&link, &EngineLink::cameUp, this, &EngineState::load);
    connect(&link, &EngineLink::notified, this, &EngineState::take);
    // Only the engine that raised a request can take its answer.
    connect(&link, &EngineLink::stateChanged, this, [this] {
        m_approvals.replaceAll({});
        emit approvalsChanged();
    });
}

int EngineState::violationCount(const QString& kind) const
{
    int total = 0;
    for (const ViolationGroup& group : m_violations.records())
        total += kind.isEmpty() || group.latest.violation == kind ? group.count : 0;
    return total;
}

void EngineState::load()
{
    m_link.call("sandbox.list", {}, this, [this](const Reply& reply) {
        if (!reply.ok())
            return;
        m_sandboxes.replaceAll(recordsOf<Sandbox>(reply.result["sandboxes"]));
        emit sandboxesChanged();
    });

    m_link.call("approval.list", {}, this, [this](const Reply& reply) {
        m_approvals.replaceAll(recordsOf<Approval>(reply.result["approvals"]));
        emit approvalsChanged();
    });
    m_link.call("engine.status", {}, this,
                [this](const Reply& reply) { takeLogState(reply.result["audit"]); });
    loadAlerts();
    m_earlyViolations.emplace();
    loadViolations({});
}

void EngineState::loadViolations(const QList<AuditEvent>& newer)
{
    constexpr int mostListed = 1000;
    QJsonObject query{{"violations", true}, {"newest_first", true}, {"limit", 100}};
    if (!newer.isEmpty())
        query["before"] = newer.last().seq;
    m_link.call("audit.list", query, this, [this, newer](const Reply& reply) {
        QList<AuditEvent> events = newer + recordsOf<AuditEvent>(reply.result["events"]);
        if (reply.result["more"].toBool() && events.size() < mostListed)
            return loadViolations(events);
        std::ranges::reverse(events);
        events.append(std::exchange(m_earlyViolations, std::nullopt).value_or(QList<AuditEvent>{}));
        if (reply.ok()) {
            m_violations.replaceAll({});
            m_lastViolation = -1;
            m_hasOlderViolations = reply.result["more"].toBool();
        }
        for (const AuditEvent& event : events)
            count(event);
        emit violationsChanged();
    });
}

void EngineState::loadAlerts()
{
    m_link.call("alert.list", {}, this, [this](const Reply& reply) {
        m_alerts = objectsOf(reply.result["alerts"]);
        emit alertsChanged();
    });
}

void EngineState::takeLogState(const QJsonValue& state)
{
    m_logProblem = sentence(state["problem"].toString());
    emit logProblemChanged();
}

void EngineState::take(const QString& method, const QJsonObject& params)
{
    if (method == "sandbox.changed")
        apply(Sandbox::from(params));
    else if (method == "approval.changed")
        apply(Approval::from(params));
    else if (method == "audit.event")
        apply(AuditEvent::from(params));
    else if (method == "alert.changed")
        loadAlerts();
    else if (method == "audit.writable")
        takeLogState(params);
}

void EngineState::apply(Sandbox sandbox)
{
    if (const Sandbox* known = m_sandboxes.find(sandbox.id))
        sandbox.activity = known->activity;
    if (sandbox.state == Sandbox::State::Removed)
        m_sandboxes.remove(sandbox.id);
    else
        m_sandboxes.put(sandbox);
    emit sandboxesChanged();
}

void EngineState::apply(const Approval& approval)
{
    if (approval.status == Approval::Status::Pending) {
        m_approvals.put(approval);
    } else {
        m_approvals.remove(approval.id);
        emit approvalEnded(approval);
    }
    emit approvalsChanged();
}

void EngineState::showActivity()
{
    for (const AuditEvent& event : std::exchange(m_activity, {})) {
        if (const Sandbox* known = m_sandboxes.find(event.sandboxId)) {
            Sandbox sandbox = *known;
            const QString deed = event.violation.isEmpty() ? Wording::action(event.action)
                                                           : Wording::violation(event).word;
            sandbox.activity = dotted({deed, shortened(event.target, 200)});
            m_sandboxes.put(sandbox);
        }
    }
}

void EngineState::apply(const AuditEvent& event)
{
    if (event.source == "agent") {
        m_activity.insert(event.sandboxId, event);
        m_showingActivity.request();
    }
    if (!event.violation.isEmpty() && m_earlyViolations) {
        m_earlyViolations->append(event);
    } else if (!event.violation.isEmpty()) {
        count(event);
        m_tellingViolations.request();
    }
    emit recorded(event);
}

void EngineState::count(const AuditEvent& violation)
{
    if (violation.seq <= m_lastViolation)
        return;
    m_lastViolation = violation.seq;
    const QString id = QStringList{violation.sandboxId,
                                   violation.violation,
                                   violation.reportedByGuest ? "guest" : "host",
                                   violation.violation == "egress" ? violation.action : QString{},
                                   violation.target,
                                   violation.method,
                                   violation.summary}
                           .join('\n');
    const ViolationGroup* known = m_violations.find(id);
    m_violations.put({id, violation, known != nullptr ? known->count + 1 : 1}, 0);
    m_violations.moveToTop(id);
    if (m_violations.rowCount() > maxViolationGroups) {
        m_violations.remove(QString{m_violations.records().last().id});
        m_hasOlderViolations = true;
    }
}

} // namespace cordon::ui
