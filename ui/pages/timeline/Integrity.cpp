#include "ui/pages/timeline/Integrity.h"

#include "ui/widgets/LiveCall.h"
#include "ui/widgets/Parts.h"

namespace cordon::ui {
namespace {

constexpr qint64 mostCheckedUnasked = 20'000;

} // namespace

Integrity::Integrity(Context& context)
    : m_errand{context.link()}, m_state{new Badge}, m_verify{button("verify", {}, "quiet")}
{
    m_state->setObjectName("integrity");
    fill(this, row(4, {m_state, m_verify}), 0);
    enableWhileUp(m_verify, context.link());
    connect(m_verify, &QPushButton::clicked, this, [this] {
        if (!m_errand.isRunning())
            return verify(true);
        m_errand.cancel();
        showUnchecked();
    });
    new LiveCall{this, context.link(), "audit.status",
                 [this] { return m_tried ? std::nullopt : std::optional{QJsonObject{}}; },
                 [this](const Reply& reply) {
                     if (!m_tried
                         && reply.result["log"]["events"].toInteger(mostCheckedUnasked)
                                < mostCheckedUnasked)
                         verify(false);
                 }};
    showUnchecked();
}

void Integrity::showUnchecked()
{
    m_state->setStatus(
        {tr("Not verified"), "shield", Token::Muted,
         tr("Verifying reads the whole log, and finds any event that was altered.")});
    m_verify->setText(tr("Verify"));
}

void Integrity::verify(bool asked)
{
    m_tried = true;
    m_state->setStatus({tr("Verifying…"), "clock", Token::Muted});
    m_verify->setText(tr("Cancel"));
    m_errand.start("audit.verify", {},
                   [this, asked](const Reply& reply) { showVerdict(reply, asked); });
}

void Integrity::showVerdict(const Reply& reply, bool asked)
{
    showUnchecked();
    if (!reply.ok())
        return emit judged(reply.error, Token::Danger);
    const QJsonObject& verdict = reply.result;
    if (!verdict["ok"].toBool()) {
        const QString words =
            tr("The log does not verify.") + ' ' + sentence(verdict["problem"].toString());
        m_state->setStatus({tr("Altered"), "warning", Token::Danger, words});
        return emit judged(words, Token::Danger);
    }
    const qint64 anchored = verdict["anchored_through"].toInteger();
    const QString words =
        tr("%Ln event(s) verified: none is altered or out of place.", nullptr,
           verdict["events"].toInt())
        + ' '
        + (anchored > 0
               ? tr("Those up to number %L1 are anchored outside this computer.").arg(anchored)
               : tr("None is anchored outside this computer, so whoever holds its key could "
                    "rewrite them."));
    m_state->setStatus({tr("Intact at %1").arg(Wording::moment(QDateTime::currentDateTime())),
                        "shield-check", Token::Ok, words});
    if (asked)
        emit judged(words, Token::Ok);
}

} // namespace cordon::ui
