#pragma once

#include "ui/client/Records.h"
#include "ui/theme/Theme.h"

#include <QFrame>

class QButtonGroup;
class QLineEdit;
class QPushButton;
class QTimer;

namespace cordon::ui {

class DiffPanel;
class EngineState;
class Notice;
class Text;

/// Asks about one request, and never about another. It appears without taking focus, and Allow
/// works only after a second of the user's attention. Escape and closing deny; destroying it
/// answers nothing.
class ApprovalPopup final : public QFrame {
    Q_OBJECT
public:
    static constexpr std::chrono::milliseconds attentionTime{1000};

    /// Of a reason for the agent, so that it fits the engine's limit in any script.
    static constexpr int maxDenialLength = 300;

    ApprovalPopup(EngineState& engine, Approval request);

    [[nodiscard]] const Approval& request() const { return m_request; }

signals:
    /// The request is over, and another may take its place on the screen.
    void finished();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    enum class Step { Asking, Confirming, Answering, Over };

    [[nodiscard]] QLayout* makeQuestion();
    [[nodiscard]] QWidget* makeDetail();
    [[nodiscard]] QWidget* makeScopes();
    [[nodiscard]] QLayout* makeAnswers();
    void connectControls();

    [[nodiscard]] QString scope() const;
    [[nodiscard]] qint64 secondsLeft() const;
    void restartAttention();
    void refresh();
    void refreshScope();
    void follow();
    void allow();
    void answer(const QString& method, QJsonObject params);
    void deny();
    void extend();
    void conclude(const Approval& ended);
    void end(const QString& outcome, Token tone);
    void fit();

    EngineState& m_engine;
    /// Only its deadline and its count of held connections ever change.
    Approval m_request;
    Step m_step = Step::Asking;
    bool m_detailPending = false;
    bool m_attended = false;
    bool m_allowPressed = false;
    QTimer* m_attention;
    QButtonGroup* m_scopes;
    DiffPanel* m_diff = nullptr;
    Text* m_effect;
    Text* m_rule;
    Notice* m_notice;
    Text* m_countdown;
    Text* m_queue;
    Text* m_hint;
    QPushButton* m_explain;
    QLineEdit* m_reason;
    QPushButton* m_extend;
    QPushButton* m_next;
    QPushButton* m_deny;
    QPushButton* m_allow;
};

} // namespace cordon::ui
