#include "ui/models/Wording.h"

#include <QHash>
#include <QLocale>

namespace cordon::ui {

Status Wording::state(const Sandbox& sandbox)
{
    switch (sandbox.state) {
    case Sandbox::State::Starting:
        return {tr("Starting"), "clock", Token::Accent};
    case Sandbox::State::Running:
        if (sandbox.waiting > 0)
            return {tr("Needs you"), "bell", Token::Warning};
        return {tr("Running"), "running", Token::Ok};
    case Sandbox::State::Paused:
        return {tr("Paused"), "pause", Token::Muted};
    case Sandbox::State::Stopping:
        return {tr("Stopping"), "clock", Token::Muted};
    case Sandbox::State::Stopped:
    case Sandbox::State::Removed:
        break;
    }
    return {tr("Stopped"), "stop", Token::Muted};
}

Status Wording::isolation(const QString& level)
{
    if (level == "hardware") {
        return {tr("Hardware isolation"), "shield-check", Token::Ok,
                tr("It has a kernel of its own, kept apart by the processor.")};
    }
    if (level == "emulated") {
        return {tr("Emulated"), "warning", Token::Warning,
                tr("KVM is not available, so the machine is emulated. That is slower, and QEMU "
                   "does not treat emulation as a security boundary.")};
    }
    if (level == "shared-kernel") {
        return {tr("Shared kernel"), "warning", Token::Warning,
                tr("A container shares this computer's kernel. Use it only for code that you "
                   "trust.")};
    }
    return {level, "shield", Token::Muted};
}

Status Wording::violation(const QString& kind)
{
    if (kind == "egress") {
        return {tr("Blocked connection"), "globe", Token::Danger,
                tr("The agent tried to reach a host that is not allowed.")};
    }
    if (kind == "file_write") {
        return {tr("Blocked write"), "file", Token::Danger,
                tr("The agent tried to change a file outside its writable folders.")};
    }
    if (kind == "config_tamper") {
        return {tr("Protected file"), "lock", Token::Danger,
                tr("The agent tried to change a file that your tools run or obey.")};
    }
    if (kind == "protocol") {
        return {tr("Malformed message"), "warning", Token::Danger,
                tr("The guest sent Cordon something that it should never send.")};
    }
    return {kind, "blocked", Token::Danger};
}

Status Wording::result(const AuditEvent& event)
{
    if (!event.violation.isEmpty())
        return {tr("Blocked"), "blocked", Token::Danger};
    if (event.approvalStatus == "expired")
        return {tr("Expired"), "clock", Token::Warning};
    if (event.status == "denied")
        return {tr("Denied"), "blocked", Token::Danger};
    if (event.status == "failed")
        return {tr("Failed"), "warning", Token::Warning};
    if (event.approvalStatus == "approved")
        return {tr("Approved"), "shield-check", Token::Ok};
    if (event.status == "success")
        return {tr("Done"), "check", Token::Muted};
    return {event.status, "warning", Token::Muted};
}

Status Wording::source(const AuditEvent& event)
{
    if (event.reportedByGuest) {
        return {tr("Guest report"), "terminal", Token::Muted,
                tr("Reported by the guest. Cordon cannot verify it.")};
    }
    if (event.source == "user")
        return {tr("You"), "check", Token::Accent};
    if (event.source == "agent")
        return {tr("Agent"), "sandbox", Token::Text};
    return {event.source == "system" ? "Cordon" : event.source, "shield", Token::Muted};
}

QString Wording::action(const QString& action)
{
    static const QHash<QString, const char*> names{
        {"sandbox.create", QT_TRANSLATE_NOOP("Wording", "Create sandbox")},
        {"sandbox.start", QT_TRANSLATE_NOOP("Wording", "Start sandbox")},
        {"sandbox.pause", QT_TRANSLATE_NOOP("Wording", "Pause sandbox")},
        {"sandbox.resume", QT_TRANSLATE_NOOP("Wording", "Resume sandbox")},
        {"sandbox.stop", QT_TRANSLATE_NOOP("Wording", "Stop sandbox")},
        {"sandbox.remove", QT_TRANSLATE_NOOP("Wording", "Delete sandbox")},
        {"sandbox.exec", QT_TRANSLATE_NOOP("Wording", "Open session")},
        {"sandbox.fail", QT_TRANSLATE_NOOP("Wording", "Sandbox failure")},
        {"engine.start", QT_TRANSLATE_NOOP("Wording", "Start engine")},
        {"engine.stop", QT_TRANSLATE_NOOP("Wording", "Stop engine")},
        {"process.exec", QT_TRANSLATE_NOOP("Wording", "Run")},
        {"process.exit", QT_TRANSLATE_NOOP("Wording", "Exit")},
        {"file.write", QT_TRANSLATE_NOOP("Wording", "Write file")},
        {"file.delete", QT_TRANSLATE_NOOP("Wording", "Delete file")},
        {"file.rename", QT_TRANSLATE_NOOP("Wording", "Rename file")},
        {"file.mkdir", QT_TRANSLATE_NOOP("Wording", "Create folder")},
        {"file.link", QT_TRANSLATE_NOOP("Wording", "Create link")},
        {"file.chmod", QT_TRANSLATE_NOOP("Wording", "Set permissions")},
        {"file.touch", QT_TRANSLATE_NOOP("Wording", "Set file time")},
        {"network.connect", QT_TRANSLATE_NOOP("Wording", "Connect")},
        {"approval.request", QT_TRANSLATE_NOOP("Wording", "Ask approval")},
        {"approval.approve", QT_TRANSLATE_NOOP("Wording", "Allow request")},
        {"approval.deny", QT_TRANSLATE_NOOP("Wording", "Deny request")},
        {"approval.expire", QT_TRANSLATE_NOOP("Wording", "No answer")},
        {"approval.refuse", QT_TRANSLATE_NOOP("Wording", "Refuse answer")},
        {"policy.change", QT_TRANSLATE_NOOP("Wording", "Change policy")},
        {"image.build", QT_TRANSLATE_NOOP("Wording", "Build image")},
        {"agent.install", QT_TRANSLATE_NOOP("Wording", "Install agent")},
        {"guest.protocol", QT_TRANSLATE_NOOP("Wording", "Malformed message")},
    };
    return names.contains(action) ? tr(names[action]) : action;
}

QString Wording::requestPattern(const Approval& approval)
{
    if (approval.action == "network.connect")
        return tr("%1 wants to connect to %2.");
    return tr("%1 needs your approval for %2.");
}

QString Wording::moment(const QDateTime& time)
{
    const QDateTime local = time.toLocalTime();
    if (local.date() == QDate::currentDate())
        return local.toString("HH:mm:ss");
    return QLocale{}.toString(local, tr("MMM d, HH:mm", "date and time format"));
}

} // namespace cordon::ui
