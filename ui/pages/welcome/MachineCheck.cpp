#include "ui/pages/welcome/MachineCheck.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

namespace cordon::ui {

MachineCheck::MachineCheck(EngineLink& link)
    : m_lines{holding(column(8, {new Text{tr("Checking…"), Type::Body, Token::Muted}}))}
{
    setObjectName("machine");
    auto* call =
        new LiveCall{this, link, "engine.doctor", [this](const Reply& reply) { take(reply); }};
    m_again = pressing(button("checkAgain", tr("Check again")), this, [this, call] {
        m_again->setEnabled(false);
        call->restart();
    });
    m_again->hide();
    QBoxLayout* both = row(16, {Grow{m_lines}, m_again});
    both->setAlignment(m_again, Qt::AlignTop);
    fill(this, both, 0);
}

void MachineCheck::take(const Reply& reply)
{
    const QHash<QString, QString> titles{{"kvm", tr("Hardware virtualization")},
                                         {"libvirt", "libvirt"},
                                         {"confinement", tr("Confinement")},
                                         {"container", tr("Containers")},
                                         {"audit", tr("Audit log")}};
    qDeleteAll(m_lines->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    bool fit = reply.ok();
    QStringList passed;
    QList<Status> lines;
    if (!reply.ok())
        lines.append({reply.error, "warning", Token::Danger});
    for (const QJsonObject& check : objectsOf(reply.result["checks"])) {
        // The image is the next step. What has no title here is a remark unless it is wrong.
        if (check["name"] == "image"
            || (check["status"] == "ok" && !titles.contains(check["name"].toString())))
            continue;
        const QString title = titles.value(check["name"].toString(), textOf(check["name"]));
        const bool failed = check["status"] == "failed";
        fit = fit && !failed;
        if (check["status"] == "ok")
            passed.append(title);
        else
            lines.append({tr("%1: %2").arg(title, sentence(check["detail"].toString()) + ' '
                                                      + sentence(check["remedy"].toString())),
                          failed ? "blocked" : "warning", failed ? Token::Danger : Token::Warning});
    }
    m_again->setVisible(!lines.isEmpty());
    m_again->setEnabled(true);
    if (!passed.isEmpty())
        lines.prepend({dotted(passed), "check", Token::Ok});
    for (const Status& line : std::as_const(lines))
        m_lines->layout()->addWidget(iconLine(line));
    emit known(fit);
}

} // namespace cordon::ui
