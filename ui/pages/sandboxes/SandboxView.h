#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

#include <optional>

namespace cordon::ui {

/// One tab about the selected sandbox.
class SandboxView : public QWidget {
public:
    explicit SandboxView(Context& context) : m_context{context} {}

    /// Empty for none.
    void setSandbox(const QString& id)
    {
        m_id = id;
        switched();
    }

protected:
    virtual void switched() = 0;

    [[nodiscard]] Context& context() const { return m_context; }
    [[nodiscard]] const QString& sandboxId() const { return m_id; }
    /// Null if it is gone.
    [[nodiscard]] const Sandbox* sandbox() const { return m_context.engine.sandboxes().find(m_id); }
    [[nodiscard]] bool runs() const
    {
        return sandbox() != nullptr && sandbox()->state == Sandbox::State::Running;
    }
    /// The parameters that name it, for a LiveCall.
    [[nodiscard]] std::optional<QJsonObject> naming() const
    {
        return m_id.isEmpty() ? std::nullopt : std::optional{QJsonObject{{"sandbox", m_id}}};
    }

private:
    Context& m_context;
    QString m_id;
};

} // namespace cordon::ui
