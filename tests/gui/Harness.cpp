#include "tests/gui/Harness.h"

#include "tests/gui/Input.h"
#include "ui/desktop/Desktop.h"
#include "ui/widgets/Parts.h"

#include <QApplication>
#include <QFileInfo>
#include <QListView>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>

#include <sys/prctl.h>

#include <csignal>
#include <memory>

namespace cordon::test {
namespace {

/// A bus that starts no service by itself.
QString writeBusConfiguration(const QTemporaryDir& folder)
{
    QFile file{folder.filePath("bus.conf")};
    file.open(QIODevice::WriteOnly);
    file.write("<busconfig><type>session</type><listen>unix:dir=" + folder.path().toUtf8()
               + "</listen><policy context='default'><allow own='*'/>"
                 "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>");
    return file.fileName();
}

void openTab(const QObject* parent, const QString& name, int index)
{
    auto* tabs = child<QWidget>(parent, name);
    const auto* pages = qobject_cast<QTabWidget*>(tabs);
    QTabBar* bar = pages != nullptr ? pages->tabBar() : qobject_cast<QTabBar*>(tabs);
    await(qPrintable(name), [bar] { return bar->isVisible(); });
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
}

ui::Preferences& welcomed(ui::Preferences& preferences, bool already)
{
    preferences.set(ui::Preferences::Welcomed, already);
    return preferences;
}

} // namespace

Server::Server(const QString& program, const QStringList& arguments)
{
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    m_process.setStandardErrorFile(QProcess::nullDevice());
    m_process.start(program, arguments);
    if (!m_process.waitForStarted())
        throw std::runtime_error{"cannot start " + program.toStdString()};
}

Server::~Server()
{
    m_process.terminate();
    m_process.waitForFinished();
}

QByteArray Server::address()
{
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(60'000))
            qFatal("%s does not listen", qPrintable(m_process.program()));
    }
    return m_process.readLine().trimmed();
}

int runOnPrivateDesktop(int argc, char** argv, const std::function<QObject*()>& makeTest)
{
    const QTemporaryDir folder;
    Server display{
        "Xvfb",
        {"-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "3400x1700x24", "-dpi", "96"}};
    Server bus{"dbus-daemon", {"--print-address", "--config-file", writeBusConfiguration(folder)}};
    qputenv("DISPLAY", ':' + display.address());
    qputenv("DBUS_SESSION_BUS_ADDRESS", bus.address());
    qputenv("QT_QPA_PLATFORM", "xcb");
    qputenv("QTEST_FUNCTION_TIMEOUT", "1000000");
    qputenv("XDG_CONFIG_HOME", folder.path().toUtf8());
    qputenv("XDG_RUNTIME_DIR", folder.path().toUtf8());

    QApplication application{argc, argv};
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QLocale::setDefault(QLocale{"en_US"});
    ui::installLanguage(QLocale{}, application);
    ui::applyScheme(ui::Scheme::Light);
    const std::unique_ptr<QObject> test{makeTest()};
    return QTest::qExec(test.get(), argc, argv);
}

void await(const char* what, const std::function<bool()>& condition, std::chrono::seconds deadline)
{
    if (QTest::qWaitFor(condition, static_cast<int>(deadline.count() * 1000)))
        return;
    QString shown;
    for (const QWidget* window : QApplication::topLevelWidgets())
        shown += visibleText(window).replace('\n', " | ");
    throw std::runtime_error{std::string{"gave up waiting for "} + what
                             + "; the screen says: " + shown.toStdString()};
}

void click(const QObject* parent, const QString& name)
{
    QAbstractButton* target = nullptr;
    await(qPrintable(name), [&] {
        target = child<QAbstractButton>(parent, name);
        return target->isVisible() && target->isEnabled();
    });
    QTest::mouseClick(target, Qt::LeftButton, {}, {12, target->height() / 2});
}

QString textOf(const QObject* parent, const QString& name)
{
    const auto* widget = child<QWidget>(parent, name);
    if (!widget->isVisible())
        return {};
    const auto* notice = qobject_cast<const ui::Notice*>(widget);
    return notice != nullptr ? notice->text() : widget->property("text").toString();
}

QString visibleText(const QWidget* parent)
{
    QString text;
    for (const QLabel* label : parent->findChildren<QLabel*>())
        text += label->isVisible() ? label->text() + '\n' : QString{};
    return text;
}

QStringList rowsOf(const QObject* parent, const QString& listName)
{
    const QAbstractItemModel* model = child<QListView>(parent, listName)->model();
    QStringList rows;
    for (int row = 0; row < model->rowCount(); ++row)
        rows.append(model->index(row, 0).data(Qt::AccessibleTextRole).toString());
    return rows;
}

ui::ApprovalPopup* popup()
{
    for (QWidget* window : QApplication::topLevelWidgets()) {
        auto* found = qobject_cast<ui::ApprovalPopup*>(window);
        if (found != nullptr && found->isVisible())
            return found;
    }
    return nullptr;
}

ui::ApprovalPopup* awaitPopup()
{
    await("the popup", [] { return popup() != nullptr && QTest::qWaitForWindowExposed(popup()); });
    return popup();
}

void xdotool(const QStringList& arguments)
{
    if (QProcess::execute("xdotool", arguments) != 0)
        throw std::runtime_error{"xdotool failed: " + arguments.join(' ').toStdString()};
}

void movePointerTo(const QWidget* widget)
{
    const QPoint middle = widget->mapToGlobal(widget->rect().center()) * widget->devicePixelRatio();
    xdotool({"mousemove", QString::number(middle.x()), QString::number(middle.y())});
}

Window::Window(const QString& socketPath, const WindowOptions& options)
    : link{socketPath, options.starter},
      main{state, welcomed(preferences, !options.firstRun), options.programs, options.manner}
{
    link.start();
    main.move(0, 0);
    main.show();
    main.activateWindow();
    await("the window", [this] { return main.isActiveWindow(); });
}

void Window::awaitEngine()
{
    await("the engine", [this] { return link.isUp(); });
    settle();
}

void Window::settle()
{
    bool answered = false;
    QObject scope;
    link.call("engine.status", {}, &scope, [&answered](const ui::Reply&) { answered = true; });
    await("an answer", [&answered] { return answered; });
    QCoreApplication::processEvents();
}

void Window::open(Page page) const
{
    auto* pages = child<QListView>(&main, "pages");
    const QModelIndex entry = pages->model()->index(static_cast<int>(page), 0);
    QTest::mouseClick(pages->viewport(), Qt::LeftButton, {}, pages->visualRect(entry).center());
}

void Window::open(ui::SettingsTab tab) const
{
    open(Page::Settings);
    openTab(&main, "settingsTabs", static_cast<int>(tab));
}

void Window::open(ui::SandboxTab tab) const
{
    open(Page::Sandboxes);
    openTab(&main, "sandboxTabs", static_cast<int>(tab));
}

QString Window::exportTo(const QString& file) const
{
    open(Page::Timeline);
    child<QAction>(&main, "export-" + QFileInfo{file}.suffix())->trigger();
    chooseFile(&main, file);
    return awaitText(&main, "exportNotice");
}

} // namespace cordon::test
