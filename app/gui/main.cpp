#include "engine/base/Text.h"
#include "engine/base/Version.h"
#include "engine/client/EngineLauncher.h"
#include "ui/MainWindow.h"
#include "ui/desktop/Preferences.h"
#include "ui/desktop/SingleInstance.h"
#include "ui/models/EngineState.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>

#include <iostream>

namespace {

using namespace cordon;

/// Cordon's own failure, as in the CLI.
constexpr int failureStatus = 125;

int fail(const QString& message)
{
    std::cerr << "cordon-gui: " << printable(message.toStdString()) << '\n';
    return failureStatus;
}

struct Options {
    QString theme;
    bool background = false;
};

/// Help and bad options end the program here, with no need of a display.
Options parseOptions(int argc, char** argv)
{
    const QCoreApplication application{argc, argv};
    QCoreApplication::setApplicationVersion(QString::fromStdString(version()));
    QCommandLineParser parser;
    parser.setApplicationDescription("The window of Cordon. Closing it stops nothing.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"theme", "light, dark or system, in place of the one in Settings.", "theme"});
    parser.addOption({"background", "Start in the tray, or minimised where there is none."});
    parser.process(application);
    if (!parser.positionalArguments().isEmpty())
        throw std::invalid_argument{"it takes no arguments; see cordon-gui --help"};
    const QString theme = parser.value("theme").toLower();
    if (parser.isSet("theme") && theme != "light" && theme != "dark" && theme != "system")
        throw std::invalid_argument{"--theme takes light, dark or system, not "
                                    + theme.toStdString()};
    return {theme, parser.isSet("background")};
}

int run(int argc, char** argv)
{
    const Options options = parseOptions(argc, argv);
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
        && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        return fail("there is no display; in a terminal, use cordon");

    QApplication application{argc, argv};
    // A guest's text may be in any script, and each font that lacks one would be reported.
    QLoggingCategory::setFilterRules("qt.text.font.db.warning=false");
    QApplication::setDesktopFileName("cordon");
    QApplication::setWindowIcon(QIcon{":/icons/cordon.svg"});
    QApplication::setQuitOnLastWindowClosed(false);
    const Paths paths = Paths::fromEnvironment();
    ui::SingleInstance instance{QString::fromStdString(paths.socketFolder())};
    if (!instance.claim(!options.background))
        return 0;

    ui::Preferences preferences{QString::fromStdString(paths.config / "window.ini")};
    const ui::Appearance appearance{preferences, options.theme};
    ui::EngineLink link{QString::fromStdString(paths.apiSocket()),
                        [paths] { std::ignore = connectOrStartEngine(paths); }};
    ui::EngineState engine{link};
    const bool wayland = QApplication::platformName().startsWith("wayland");
    ui::MainWindow window{engine,
                          preferences,
                          {QApplication::applicationDirPath()},
                          wayland ? ui::Prompter::Manner::Announce : ui::Prompter::Manner::Popup};
    QObject::connect(&instance, &ui::SingleInstance::woken, &window, &ui::MainWindow::bringForward);
    QObject::connect(&window, &ui::MainWindow::finished, &application,
                     [] { QApplication::exit(); });
    link.start();
    if (!options.background)
        window.show();
    else if (!window.staysInTray())
        window.showMinimized();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        return fail(QString::fromUtf8(error.what()));
    }
}
