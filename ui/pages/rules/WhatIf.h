#pragma once

#include "ui/models/EngineState.h"

#include <QFrame>

class QComboBox;
class QLineEdit;

namespace cordon::ui {

class Badge;
class LiveCall;
class Text;

/// Says what the rules would do with a host, a request or a file.
class WhatIf final : public QFrame {
    Q_OBJECT
public:
    explicit WhatIf(EngineState& engine);

    /// The `workspace` and `policy` of a new sandbox. Asks again.
    void setScope(const QJsonObject& scope);
    /// A sandbox that is gone counts as a new one.
    void explain(const QString& target, const QString& sandboxId);

private:
    void listSandboxes();
    void take(const Reply& reply);

    EngineState& m_engine;
    QJsonObject m_scope;
    QStringList m_listed;
    QLineEdit* m_target;
    QComboBox* m_subject;
    Badge* m_verdict;
    Text* m_reason;
    LiveCall* m_call = nullptr;
};

} // namespace cordon::ui
