#include "ui/pages/rules/WhatIf.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

#include <QComboBox>
#include <QLineEdit>

namespace cordon::ui {

WhatIf::WhatIf(EngineState& engine)
    : m_engine{engine},
      m_target{lineEdit("whatIf", tr("What would happen"),
                        tr("a host, a URL, POST and a URL, or ./a/file"), Type::Code)},
      m_subject{comboBox("whatIfSandbox", tr("In which sandbox"), {{{}, tr("In a new sandbox")}})},
      m_verdict{new Badge}, m_reason{new Text}
{
    setProperty("look", "card");
    m_verdict->setObjectName("verdict");
    m_reason->setObjectName("verdictReason");
    m_subject->setFixedWidth(fontMetrics().horizontalAdvance(m_subject->itemText(0)) + 64);
    auto* title = new Text{tr("What would happen"), Type::Strong};
    title->setWordWrap(false);
    QBoxLayout* answer = row(12, {m_verdict, Grow{m_reason}});
    answer->setAlignment(m_verdict, Qt::AlignTop);
    fill(this, column(8, {row(12, {title, Grow{m_target}, m_subject}), answer}), 12);

    const auto question = [this]() -> std::optional<QJsonObject> {
        QJsonObject params =
            chosenIn(m_subject).isEmpty() ? m_scope : QJsonObject{{"sandbox", chosenIn(m_subject)}};
        params["target"] = m_target->text().trimmed();
        if (params["target"] != "")
            return params;
        take({});
        return std::nullopt;
    };
    m_call = new LiveCall{this, engine.link(), "policy.explain", question,
                          [this](const Reply& reply) { take(reply); }};
    connect(m_target, &QLineEdit::textChanged, m_call, &LiveCall::restart);
    connect(m_subject, &QComboBox::currentIndexChanged, m_call, &LiveCall::restart);
    connect(&engine, &EngineState::sandboxesChanged, this, &WhatIf::listSandboxes);
    enableWhileUp(this, engine.link());
    listSandboxes();
    take({});
}

void WhatIf::setScope(const QJsonObject& scope)
{
    m_scope = scope;
    m_call->restart();
}

void WhatIf::explain(const QString& target, const QString& sandboxId)
{
    choose(m_subject, target.isEmpty() ? QString{} : sandboxId);
    m_target->setText(target);
}

void WhatIf::listSandboxes()
{
    const QList<Sandbox>& all = m_engine.sandboxes().records();
    QStringList ids;
    std::ranges::transform(all, std::back_inserter(ids), &Sandbox::id);
    if (std::exchange(m_listed, ids) == ids)
        return;
    const QString kept = chosenIn(m_subject);
    while (m_subject->count() > 1)
        m_subject->removeItem(m_subject->count() - 1);
    for (const Sandbox& sandbox : all)
        m_subject->addItem(tr("In %1").arg(sandbox.name), sandbox.id);
    choose(m_subject, kept);
}

void WhatIf::take(const Reply& reply)
{
    m_verdict->setVisible(!reply.result.isEmpty());
    m_verdict->setStatus(Wording::verdict(reply.result["verdict"].toString()));
    m_reason->setText(reply.ok() ? sentence(reply.result["reason"].toString()) : reply.error);
    m_reason->setTone(reply.ok() ? Token::Text : Token::Muted);
    m_reason->setVisible(!m_reason->text().isEmpty());
}

} // namespace cordon::ui
