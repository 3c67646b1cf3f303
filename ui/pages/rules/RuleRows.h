#pragma once

#include "ui/widgets/Table.h"

namespace cordon::ui {

/// How the rules of policy.layers are listed.
class RuleRows {
    Q_DECLARE_TR_FUNCTIONS(RuleRows)
public:
    [[nodiscard]] static QList<Table::Column> columns();
    /// Each record is the rule, with the name of its `layer`.
    [[nodiscard]] static QList<TableRow> of(const QJsonObject& layer);

private:
    [[nodiscard]] static QString origin(const QJsonObject& layer, const QJsonObject& rule);
};

} // namespace cordon::ui
