#pragma once

#include "ui/pages/Context.h"

#include <QWidget>

namespace cordon::ui {

class SettingsPage final : public QWidget {
    Q_OBJECT
public:
    explicit SettingsPage(Context& context);
};

} // namespace cordon::ui
