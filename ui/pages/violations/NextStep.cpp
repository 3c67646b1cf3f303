#include "ui/pages/violations/NextStep.h"

#include "ui/widgets/Parts.h"

namespace cordon::ui {

NextStep::NextStep(Context& context)
    : m_context{context}, m_advice{new Text}, m_button{button("nextStep", {})}
{
    setProperty("look", "well");
    m_advice->setObjectName("advice");
    QPushButton* around = pressing(button("around", tr("Events around it"), "quiet"), this, [this] {
        QJsonObject filter{{"since", apiTime(m_violation.time.addSecs(-60))},
                           {"until", apiTime(m_violation.time.addSecs(10))}};
        if (!m_violation.sandbox.isEmpty())
            filter["sandbox"] = m_violation.sandbox;
        emit m_context.go.toEvents(filter);
    });
    fill(
        this,
        column(8, {column(0, {caption(tr("Next step")), m_advice}), column(0, {m_button, around})}),
        12);
    connect(m_button, &QPushButton::clicked, this, [this] {
        if (const Step step = stepFor(m_violation); step.take)
            step.take();
    });
}

void NextStep::setEvent(const AuditEvent& violation)
{
    m_violation = violation;
    const Step step = stepFor(violation);
    m_advice->setText(step.advice);
    m_button->setText(step.label);
    m_button->setVisible(!step.label.isEmpty());
}

NextStep::Step NextStep::stepFor(const AuditEvent& violation) const
{
    Navigator& go = m_context.go;
    const QString id = violation.sandboxId;
    const auto changes = [&go, id] { emit go.toChanges(id); };
    if (violation.violation == "protocol")
        return {tr("Cordon ended the sandbox. Check what it changed before you use its work."),
                tr("See its changes"), changes};
    if (violation.violation == "config_tamper")
        return {tr("If you want this change, make it yourself. If you did not ask for it, check "
                   "the rest of its work."),
                tr("See its changes"), changes};
    if (violation.violation == "command")
        return {tr("If the agent needs this command, change the rule that holds it back."),
                tr("Open the rules"), [&go, id] { emit go.toExplanation({}, id); }};
    if (violation.violation != "file_write")
        return stepForTraffic(violation);
    if (m_context.engine.sandboxes().find(id) == nullptr)
        return {tr(
            "Nothing was written. If the agent needs another folder, grant it on the next run.")};
    return {tr("Nothing was written. If the agent needs another folder, you can grant it."),
            tr("See its access"), [&go, id] { emit go.toSandbox(id, SandboxTab::Access); }};
}

NextStep::Step NextStep::stepForTraffic(const AuditEvent& violation) const
{
    Navigator& go = m_context.go;
    const QString id = violation.sandboxId;
    const bool wasAsked =
        violation.approvalStatus == "denied" || violation.approvalStatus == "expired";
    if (violation.action == "network.connect" && wasAsked) {
        return {violation.approvalStatus == "expired"
                    ? tr("Nobody answered in time. With a rule, Cordon need not ask.")
                    : tr("It was denied when Cordon asked. With a rule, Cordon need not ask."),
                tr("Add a rule…"), [&go, id, violation] {
                    emit go.toNewRule(violation.approvalStatus == "expired" ? "network.allow"
                                                                            : "network.deny",
                                      violation.target, id);
                }};
    }
    if (violation.json["result"]["output"].toString().contains("the profile is offline"))
        return {tr("Its profile is offline. If the agent needs this host, run it with another.")};
    if (violation.action == "network.connect") {
        const bool gone = m_context.engine.sandboxes().find(id) == nullptr;
        return {tr("If the agent needs this host, change the rule that keeps it out."),
                gone ? tr("See what applies now") : tr("See the rule"),
                [&go, id, violation] { emit go.toExplanation(violation.target, id); }};
    }
    const auto rules = [&go, id] { emit go.toExplanation({}, id); };
    if (violation.action == "network.limit" || violation.action.startsWith("model."))
        return {tr("If this use is expected, raise the limit for the next run."),
                tr("Open the rules"), rules};
    if (violation.action.startsWith("secret.") || violation.action.startsWith("scan."))
        return {tr("It did not leave the sandbox. Find out why the agent tried to send it.")};
    if (wasAsked)
        return {tr("Nothing was sent. The agent can ask again.")};
    return {tr("If the agent needs this, change the rule that refuses it."), tr("Open the rules"),
            rules};
}

} // namespace cordon::ui
