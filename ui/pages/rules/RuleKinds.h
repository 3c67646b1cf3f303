#pragma once

#include "ui/models/Wording.h"

namespace cordon::ui {

/// A table of a policy whose lists hold one rule in each item.
struct RuleKind {
    QString table;
    QString title;
    /// The lists that a user adds to.
    QStringList keys;
    QString example;
    QString hint;
};

class RuleKinds {
    Q_DECLARE_TR_FUNCTIONS(RuleKinds)
public:
    [[nodiscard]] static QList<RuleKind> all();
    /// One with no title if there is none.
    [[nodiscard]] static RuleKind of(const QString& table);
    /// What an item of the list at `key` does.
    [[nodiscard]] static Status effect(const QString& key);
    [[nodiscard]] static QString layerTitle(const QString& layer);
};

} // namespace cordon::ui
