#include "ui/approval/Prompter.h"

#include "ui/approval/ApprovalPopup.h"
#include "ui/desktop/Desktop.h"
#include "ui/models/EngineState.h"

#include <QScreen>

#include <utility>

namespace cordon::ui {

Prompter::Prompter(EngineState& engine, Manner manner)
    : m_engine{engine}, m_manner{manner}, m_announcer{new Announcer{this}}
{
    connect(m_announcer, &Announcer::reviewChosen, this, &Prompter::review);
    connect(m_announcer, &Announcer::denyChosen, this, [this](const QString& id) {
        m_engine.link().call("approval.deny", {{"id", id}}, this, [](const Reply&) {});
    });
    connect(&engine, &EngineState::approvalsChanged, this, &Prompter::advance,
            Qt::QueuedConnection);
}

Prompter::~Prompter()
{
    delete m_popup;
}

void Prompter::setManner(Manner manner)
{
    m_manner = manner;
    advance();
}

void Prompter::review(const QString& approvalId)
{
    const Approval* request = m_engine.approvals().find(approvalId);
    if (request == nullptr)
        return;
    if (!m_popup || m_popup->request().id != approvalId)
        open(*request);
    m_popup->showNormal();
    m_popup->raise();
    m_popup->activateWindow();
}

void Prompter::retire()
{
    m_retired = true;
    dismiss();
    advance();
}

void Prompter::advance()
{
    const QList<Approval>& pending = m_engine.approvals().records();
    const bool asking = !m_retired && !pending.isEmpty();
    if (asking && m_manner == Manner::Popup && !m_popup)
        open(pending.first());
    const QString next = asking && m_manner == Manner::Announce ? pending.first().id : QString{};
    if (next == m_announced)
        return;
    m_announcer->withdraw(std::exchange(m_announced, next));
    if (!next.isEmpty())
        m_announcer->announce(next, rowOf(pending.first()).title);
}

void Prompter::open(const Approval& request)
{
    dismiss();
    m_popup = new ApprovalPopup{m_engine, request};
    connect(m_popup, &ApprovalPopup::finished, this, [this] {
        dismiss();
        QMetaObject::invokeMethod(this, &Prompter::advance, Qt::QueuedConnection);
    });
    // In a corner, clear of what the user is typing.
    const QRect screen = m_popup->screen()->availableGeometry();
    m_popup->move(screen.right() - m_popup->width() - 24, screen.top() + 24);
    m_popup->show();
}

void Prompter::dismiss()
{
    if (ApprovalPopup* popup = std::exchange(m_popup, nullptr)) {
        popup->disconnect(this);
        popup->hide();
        popup->deleteLater();
    }
}

} // namespace cordon::ui
