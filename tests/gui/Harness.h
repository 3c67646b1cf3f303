#pragma once

#include "ui/MainWindow.h"
#include "ui/approval/ApprovalPopup.h"
#include "ui/desktop/Preferences.h"
#include "ui/models/EngineState.h"

#include <QProcess>
#include <QPushButton>
#include <QTemporaryDir>

#include <stdexcept>

namespace cordon::test {

using ui::Page;

/// Runs a test object on an Xvfb and a session bus of its own, never on the user's.
int runOnPrivateDesktop(int argc, char** argv, const std::function<QObject*()>& makeTest);

/// Spins the event loop until `condition` holds. Throws, naming `what`, at the deadline.
void await(const char* what, const std::function<bool()>& condition,
           std::chrono::seconds deadline = std::chrono::seconds{60});

/// A program of the desktop, such as a window manager. It never outlives the test.
class Server {
public:
    Server(const QString& program, const QStringList& arguments);
    ~Server();

    /// Waits for the line in which it tells where it listens.
    [[nodiscard]] QByteArray address();

private:
    QProcess m_process;
};

/// The child of that name, and a visible one if there are several. Throws if there is none.
template <typename Widget = QPushButton>
Widget* child(const QObject* parent, const QString& name = {})
{
    const QList<Widget*> found = parent->findChildren<Widget*>(name);
    if (found.isEmpty())
        throw std::runtime_error{"no child named " + name.toStdString()};
    const auto visible = std::ranges::find_if(
        found, [](const Widget* each) { return each->property("visible").toBool(); });
    return visible != found.end() ? *visible : found.first();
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

struct WindowOptions {
    ui::EngineLink::Starter starter = [] {};
    ui::Prompter::Manner manner = ui::Prompter::Manner::Popup;
    ui::Programs programs;
    bool firstRun = false;
};

/// The window as cordon-gui wires it, shown and told to start the engine.
struct Window {
    explicit Window(const QString& socketPath, const WindowOptions& options = {});

    /// Waits until the engine is connected and its lists are in.
    void awaitEngine();
    /// Waits until the engine has answered whatever was sent before.
    void settle();
    /// By the sidebar.
    void open(Page page) const;
    void open(ui::SettingsTab tab) const;
    /// Of the selected sandbox.
    void open(ui::SandboxTab tab) const;
    /// With the timeline's menu and its file dialog. Returns what the page then says.
    [[nodiscard]] QString exportTo(const QString& file) const;

    QTemporaryDir folder;
    ui::Preferences preferences{folder.filePath("window.ini")};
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
