#pragma once

#include "ui/widgets/Parts.h"

#include <QCoreApplication>

namespace cordon::ui {

/// The sorts into which the inbox divides requests.
class RequestKinds {
    Q_DECLARE_TR_FUNCTIONS(RequestKinds)
public:
    /// The first stands for all, and is empty.
    [[nodiscard]] static Choices all();
    [[nodiscard]] static bool covers(const QString& kind, const QString& action);
};

} // namespace cordon::ui
