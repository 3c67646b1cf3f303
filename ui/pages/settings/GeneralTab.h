#pragma once

#include "ui/desktop/Preferences.h"
#include "ui/pages/Context.h"
#include "ui/widgets/Parts.h"

#include <QWidget>

namespace cordon::ui {

/// The window's own settings.
class GeneralTab final : public QWidget {
    Q_OBJECT
public:
    explicit GeneralTab(Context& context);

private:
    [[nodiscard]] QWidget* choice(Preferences::Choice which, const char* name, const QString& label,
                                  const Choices& choices, const QString& hint = {});
    [[nodiscard]] QWidget* toggle(Preferences::Switch which, const char* name, const QString& text);
    [[nodiscard]] QWidget* autostart();
    void complainUnless(bool stored, const QString& file);

    Context& m_context;
    Notice* m_error;
};

} // namespace cordon::ui
