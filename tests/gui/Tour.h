#pragma once

#include "tests/gui/Harness.h"

namespace cordon::test {

/// Checks each state of the window, and saves it if CORDON_SCREENSHOTS names a folder. It takes its
/// theme, language and size from the test's row, so make it before the window.
class Tour {
public:
    static void addRows();

    Tour();
    /// Once the widgets exist, as when the desktop changes its scheme.
    static void dress(Window& window);
    void visit(QWidget* window, const QString& state);
    /// The main window, once the engine has answered what it asked.
    void visit(Window& window, const QString& state);
    void visitPages(Window& window, const QString& suffix);
    /// Presses the button or the menu's entry, visits the dialog that it opens, and closes that.
    void visitDialog(Window& window, const QString& opener);

    QStringList faults;

private:
    QObject m_language;
};

} // namespace cordon::test
