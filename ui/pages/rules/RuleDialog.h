#pragma once

#include "ui/widgets/FormDialog.h"

#include <QJsonArray>

namespace cordon::ui {

/// Adds one rule to a layer, or changes one.
class RuleDialog final : public FormDialog {
    Q_OBJECT
public:
    /// Is given a layer's name, the edits, and what to call with the engine's answer.
    using Save = std::function<void(const QString&, const QJsonArray&, const EngineLink::Done&)>;

    /// `rule` has the `table`, `key`, `value` and `layer` to start from. If it has a `line`, it is
    /// replaced. `layers` are those that can be written.
    RuleDialog(QWidget* parent, const QJsonObject& rule, const QStringList& layers,
               const Save& save);
};

/// `op` is add or remove.
[[nodiscard]] QJsonObject listEdit(const QString& op, const QJsonObject& rule);

} // namespace cordon::ui
