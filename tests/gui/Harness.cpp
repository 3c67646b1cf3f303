#include "tests/gui/Harness.h"

#include "ui/desktop/Desktop.h"
#include "ui/widgets/Parts.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QListView>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <sys/prctl.h>

#include <csignal>
#include <memory>

namespace cordon::test {
namespace {

/// A server that prints its address once it listens, and that never outlives the test.
class Server {
public:
    Server(const QString& program, const QStringList& arguments)
    {
        m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
        m_process.setStandardErrorFile(QProcess::nullDevice());
        m_process.start(program, arguments);
        while (!m_process.canReadLine()) {
            if (!m_process.waitForReadyRead(60'000))
                qFatal("cannot start %s", qPrintable(program));
        }
    }

    ~Server()
    {
        m_process.terminate();
        m_process.waitForFinished();
    }

    [[nodiscard]] QByteArray address() { return m_process.readLine().trimmed(); }

private:
    QProcess m_process;
};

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

} // namespace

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
    if (!QTest::qWaitFor(condition, static_cast<int>(deadline.count() * 1000)))
        throw std::runtime_error{std::string{"gave up waiting for "} + what};
}

void click(const QObject* parent, const QString& name)
{
    auto* target = child<QAbstractButton>(parent, name);
    await(qPrintable(name), [target] { return target->isVisible() && target->isEnabled(); });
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

Window::Window(const QString& socketPath, ui::EngineLink::Starter starter,
               ui::Prompter::Manner manner)
    : link{socketPath, std::move(starter)}, main{state, manner}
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

void Window::exportTo(const QString& file) const
{
    open(Page::Timeline);
    click(&main, "export");
    auto* name = child<QLineEdit>(child<QFileDialog>(&main), "fileNameEdit");
    name->setText(file);
    QTest::keyClick(name, Qt::Key_Return);
    await("the export", [this] {
        const QString notice = textOf(&main, "timelineNotice");
        return !notice.isEmpty()
               && notice != QCoreApplication::translate("cordon::ui::TimelinePage", "Exporting…");
    });
}

} // namespace cordon::test
