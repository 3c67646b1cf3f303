#pragma once

#include <QObject>
#include <QPointer>

namespace cordon::ui {

class Announcer;
class ApprovalPopup;
class EngineState;
struct Approval;

/// Brings pending requests before the user, one at a time and oldest first.
class Prompter final : public QObject {
    Q_OBJECT
public:
    /// Wayland lets no window appear without the risk of taking focus: there, announce.
    enum class Manner { Popup, Announce };

    Prompter(EngineState& engine, Manner manner);
    ~Prompter() override;

    void setManner(Manner manner);
    /// The user asked for this request, so its popup takes the focus.
    void review(const QString& approvalId);
    /// Stops prompting. What is pending stays so.
    void retire();

private:
    void advance();
    void open(const Approval& request);
    void dismiss();

    EngineState& m_engine;
    Manner m_manner;
    Announcer* m_announcer;
    QString m_announced;
    QPointer<ApprovalPopup> m_popup;
    bool m_retired = false;
};

} // namespace cordon::ui
