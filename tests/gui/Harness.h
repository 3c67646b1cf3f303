#pragma once

#include "ui/MainWindow.h"
#include "ui/approval/ApprovalPopup.h"
#include "ui/models/EngineState.h"

#include <QPushButton>

#include <stdexcept>

namespace cordon::test {

enum class Page { Overview, Sandboxes, Approvals, Violations, Timeline };

/// Runs a test object on an Xvfb and a session bus of its own, never on the user's.
int runOnPrivateDesktop(int argc, char** argv, const std::function<QObject*()>& makeTest);

/// Spins the event loop until `condition` holds. Throws, naming `what`, at the deadline.
void await(const char* what, const std::function<bool()>& condition,
           std::chrono::seconds deadline = std::chrono::seconds{60});

/// The child of that name. Throws if there is none.
template <typename Widget = QPushButton>
Widget* child(const QObject* parent, const QString& name = {})
{
    auto* found = parent->findChild<Widget*>(name);
    if (found == nullptr)
        throw std::runtime_error{"no child named " + name.toStdString()};
    return found;
}

/// Waits until the button is visible and enabled, and clicks it.
void click(const QObject* parent, const QString& name);
/// The text of the label or the notice of that name, or nothing if it is hidden.
[[nodiscard]] QString textOf(const QObject* parent, const QString& name);
/// The texts of all visible labels, a line each.
[[nodiscard]] QString visibleText(const QWidget* parent);
/// What a screen reader says for each row.
[[nodiscard]] QStringList rowsOf(const QObject* parent, const QString& listName);

/// The visible popup, or null.
[[nodiscard]] ui::ApprovalPopup* popup();
ui::ApprovalPopup* awaitPopup();
/// Sends real input through the X server.
void xdotool(const QStringList& arguments);
void movePointerTo(const QWidget* widget);

/// The window as cordon-gui wires it, shown and told to start the engine.
struct Window {
    explicit Window(
        const QString& socketPath, ui::EngineLink::Starter starter = [] {},
        ui::Prompter::Manner manner = ui::Prompter::Manner::Popup);

    /// Waits until the engine is connected and its lists are in.
    void awaitEngine();
    /// Waits until the engine has answered whatever was sent before.
    void settle();
    /// By the sidebar.
    void open(Page page) const;
    /// With the timeline's button and its file dialog.
    void exportTo(const QString& file) const;

    ui::EngineLink link;
    ui::EngineState state{link};
    ui::MainWindow main;
};

} // namespace cordon::test

#define CORDON_GUI_TEST_MAIN(Test)                                                                 \
    int main(int argc, char** argv)                                                                \
    {                                                                                              \
        return cordon::test::runOnPrivateDesktop(argc, argv, [] { return new (Test); });           \
    }
