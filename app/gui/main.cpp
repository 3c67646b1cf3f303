#include "engine/base/Text.h"
#include "engine/base/Version.h"
#include "engine/client/EngineLauncher.h"
#include "ui/MainWindow.h"
#include "ui/desktop/Desktop.h"
#include "ui/models/EngineState.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLocale>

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

/// The theme asked for. Help and bad options end the program here, with no need of a display.
QString parseTheme(int argc, char** argv)
{
    const QCoreApplication application{argc, argv};
    QCoreApplication::setApplicationVersion(QString::fromStdString(version()));
    QCommandLineParser parser;
    parser.setApplicationDescription("The window of Cordon. Closing it stops nothing.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"theme", "light, dark or system (the default).", "theme", "system"});
    parser.process(application);
    if (!parser.positionalArguments().isEmpty())
        throw std::invalid_argument{"it takes no arguments; see cordon-gui --help"};
    return parser.value("theme").toLower();
}

int run(int argc, char** argv)
{
    const QString theme = parseTheme(argc, argv);
    if (theme != "light" && theme != "dark" && theme != "system")
        return fail("--theme takes light, dark or system, not " + theme);
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
        && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        return fail("there is no display; in a terminal, use cordon");

    QApplication application{argc, argv};
    QApplication::setDesktopFileName("cordon");
    QApplication::setWindowIcon(QIcon{":/icons/cordon.svg"});
    ui::installLanguage(QLocale{}, application);
    if (theme == "system")
        new ui::SystemScheme{&application};
    else
        ui::applyScheme(theme == "dark" ? ui::Scheme::Dark : ui::Scheme::Light);

    const Paths paths = Paths::fromEnvironment();
    ui::EngineLink link{QString::fromStdString(paths.apiSocket()),
                        [paths] { std::ignore = connectOrStartEngine(paths); }};
    ui::EngineState engine{link};
    const bool wayland = QApplication::platformName().startsWith("wayland");
    ui::MainWindow window{engine,
                          wayland ? ui::Prompter::Manner::Announce : ui::Prompter::Manner::Popup};
    link.start();
    window.show();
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
