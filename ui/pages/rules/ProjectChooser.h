#pragma once

#include "ui/models/EngineState.h"

#include <QWidget>

class QComboBox;

namespace cordon::ui {

/// Chooses among the folders that sandboxes have worked in, or any other.
class ProjectChooser final : public QWidget {
    Q_OBJECT
public:
    explicit ProjectChooser(EngineState& engine);

    /// The `workspace`, `agent` and `policy` of policy.layers. Empty for no project.
    [[nodiscard]] QJsonObject scope() const;
    /// Calls `then` once it is chosen, or known to be unknown.
    void chooseThatOf(const QString& sandboxId, const std::function<void()>& then);

signals:
    void changed();

private:
    void list(const Reply& runs);
    void offer(const QString& folder);

    EngineState& m_engine;
    QComboBox* m_box;
    bool m_hasChosen = false;
};

} // namespace cordon::ui
