#include "ui/pages/rules/TrustNotice.h"

#include "ui/widgets/FormDialog.h"

#include <QPlainTextEdit>

namespace cordon::ui {

TrustNotice::TrustNotice(EngineLink& link) : m_link{link}
{
    m_fileNotice = new Notice{
        "untrustedFile", pressing(button("reviewTrust", tr("Review…")), this, [this] {
            review(tr("Trust this project’s rules?"),
                   tr("They came with the code. Trusting them lets all of this count, until the "
                      "file changes. A command named here runs on your computer."),
                   textsOf(m_project.value("widens")),
                   {{"digest", m_project.value("trust_digest")}});
        })};
    m_remotesNotice = new Notice{
        "untrustedRemotes", pressing(button("reviewRemotes", tr("Review…")), this, [this] {
            review(tr("Trust these git remotes?"),
                   tr("An agent could have added them. Trusting them lets sandboxes read them with "
                      "your credentials."),
                   textsOf(m_remotes), {{"remotes", true}, {"untrusted_remotes", m_remotes}});
        })};
    fill(this, column(8, {m_fileNotice, m_remotesNotice}), 0);
    hide();
}

void TrustNotice::set(const QString& workspace, const QJsonObject& project,
                      const QJsonValue& untrustedRemotes)
{
    m_workspace = workspace;
    m_project = project;
    m_remotes = untrustedRemotes;
    const int widens =
        project["trusted"] == false ? static_cast<int>(textsOf(project["widens"]).size()) : 0;
    const int remotes = static_cast<int>(textsOf(untrustedRemotes).size());
    m_fileNotice->say(
        widens > 0 ? tr("%n rule(s) of this project would widen access, and wait for your trust.",
                        nullptr, widens)
                   : QString{},
        Token::Warning);
    m_remotesNotice->say(
        remotes > 0 ? tr("%n git remote(s) of this project wait for your trust.", nullptr, remotes)
                    : QString{},
        Token::Warning);
    setVisible(widens + remotes > 0);
}

void TrustNotice::review(const QString& title, const QString& explanation, const QStringList& lines,
                         QJsonObject params)
{
    params["workspace"] = m_workspace;
    auto* dialog = new FormDialog{window(), title, tr("Trust"), "danger", 620};
    dialog->add(new Text{explanation});
    QPlainTextEdit* list = dialog->add(codeView(tr("What would count")));
    list->setObjectName("widens");
    list->setPlainText(lines.join('\n'));
    list->setFixedHeight(200);
    dialog->ask([this, dialog, params] {
        m_link.call("policy.trust", params, this,
                    dialog->finisher([this](const Reply&) { emit trusted(); }));
    });
}

} // namespace cordon::ui
