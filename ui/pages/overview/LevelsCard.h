#pragma once

#include "ui/pages/Context.h"

#include <QFrame>

namespace cordon::ui {

/// The service levels against their thresholds. A row leads to its events.
class LevelsCard final : public QFrame {
    Q_OBJECT
public:
    explicit LevelsCard(Context& context);
};

} // namespace cordon::ui
