#include "ui/desktop/Autostart.h"

#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>

namespace cordon::ui {
namespace {

/// An argument of Exec is quoted first, and then escaped as any string of a desktop entry.
QString execArgument(QString word)
{
    static const QRegularExpression special{R"((["`$\\]))"};
    word.replace(special, R"(\\1)");
    return '"' + word.replace('\\', R"(\\)").replace('\n', R"(\n)").replace('%', "%%") + '"';
}

} // namespace

QString autostartFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation)
           + "/autostart/cordon.desktop";
}

bool startsAtLogin()
{
    // A desktop's own settings turn an entry off, and leave the file.
    static const QRegularExpression off{
        R"(^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false))",
        QRegularExpression::MultilineOption};
    QFile file{autostartFile()};
    return file.open(QIODevice::ReadOnly) && !QString::fromUtf8(file.read(1 << 16)).contains(off);
}

bool setStartsAtLogin(bool starts, const QString& program)
{
    if (!starts)
        return QFile::remove(autostartFile()) || !QFile::exists(autostartFile());
    const QString entry =
        "[Desktop Entry]\nType=Application\nName=Cordon\nIcon=security-high\nExec="
        + execArgument(program) + " --background\n";
    QSaveFile file{autostartFile()};
    return QDir{}.mkpath(QFileInfo{autostartFile()}.path()) && file.open(QIODevice::WriteOnly)
           && file.write(entry.toUtf8()) > 0 && file.commit();
}

} // namespace cordon::ui
