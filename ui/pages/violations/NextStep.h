#pragma once

#include "ui/pages/Context.h"

#include <QFrame>

class QPushButton;

namespace cordon::ui {

class Text;

/// What the user can do about a violation. No step allows anything by itself.
class NextStep final : public QFrame {
    Q_OBJECT
public:
    explicit NextStep(Context& context);

    void setEvent(const AuditEvent& violation);

private:
    struct Step {
        QString advice;
        QString label;
        std::function<void()> take;
    };

    [[nodiscard]] Step stepFor(const AuditEvent& violation) const;
    [[nodiscard]] Step stepForTraffic(const AuditEvent& violation) const;

    Context& m_context;
    Text* m_advice;
    QPushButton* m_button;
    AuditEvent m_violation;
};

} // namespace cordon::ui
