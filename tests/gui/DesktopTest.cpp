#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"
#include "tests/support/TestServer.h"
#include "ui/desktop/Tray.h"

#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QJsonArray>
#include <QJsonDocument>
#include <QPlainTextEdit>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

QByteArray outputOf(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    return finish(process).out.trimmed();
}

/// dunst, on the test's bus.
class NotificationDaemon {
public:
    NotificationDaemon()
    {
        await("dunst", [] {
            return QDBusConnection::sessionBus()
                .interface()
                ->isServiceRegistered("org.freedesktop.Notifications")
                .value();
        });
    }

    static void awaitShown(int count)
    {
        await("a notification",
              [count] { return outputOf("dunstctl", {"count", "displayed"}).toInt() == count; });
    }

    /// Closes the one that is shown, and returns its summary and its body.
    static QString take()
    {
        awaitShown(1);
        outputOf("dunstctl", {"close"});
        const QJsonValue newest =
            QJsonDocument::fromJson(outputOf("dunstctl", {"history"}))["data"][0][0];
        return newest["summary"]["data"].toString() + '\n' + newest["body"]["data"].toString();
    }

private:
    Server m_dunst{"dunst", {"-config", "/dev/null"}};
};

} // namespace

/// With the programs of a real desktop.
class DesktopTest final : public QObject {
    Q_OBJECT

    Server m_manager{"openbox", {"--sm-disable"}};
    TestEngine m_engine;
    TestServer m_server;

    [[nodiscard]] std::unique_ptr<QProcess> ask() const
    {
        return m_engine.startShell("shop", "curl -fsS http://prices.test");
    }

    void deny(QProcess& fetch) const
    {
        QCOMPARE(m_engine.run({"deny", m_engine.awaitApproval()["id"].toString()}).status, 0);
        QVERIFY(finish(fetch).err.contains("403"));
    }

    /// A denial is remembered for a while, so each test has a sandbox of its own.
    void startShop()
    {
        const QString policy = m_engine.policy("limits.approval_timeout = '5m'\n[network]\n"
                                               "deny = ['tracker.test']\n[network.routes]\n"
                                               + m_server.route("prices.test"));
        const Outcome started =
            m_engine.startSandbox("shop", {"--tier", "container", "--policy", policy});
        QVERIFY2(started.status == 0, started.all());
    }

private slots:
    void initTestCase()
    {
        await("openbox", [] { return !outputOf("xdotool", {"get_num_desktops"}).isEmpty(); });
    }

    void init() { startShop(); }

    void cleanup() { m_engine.run({"rm", "shop"}); }

    void aPopupTakesNoKeyFromAnotherProgram()
    {
        const auto program = startWindow(m_engine);
        awaitXWindow("^Cordon$");
        QPlainTextEdit editor;
        editor.show();
        editor.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&editor));

        const auto fetch = ask();
        QString typed;
        const auto typeOn = [&] {
            xdotool({"key", "space", "Return", "y"});
            typed += " \ny";
        };
        await("the popup", [&] {
            typeOn();
            return !xWindows("approval needed").isEmpty();
        });
        // Longer than Allow waits for.
        for (const QDeadlineTimer end{1500}; !end.hasExpired();)
            typeOn();

        QTRY_COMPARE(editor.toPlainText(), typed);
        QCOMPARE(m_engine.list({"approvals"}).size(), 1);
        QCOMPARE(m_server.connections(), 0);
        deny(*fetch);
        program->terminate();
        program->waitForFinished();
    }

    void aNotificationLeadsToThePopup()
    {
        const NotificationDaemon dunst;
        WindowOptions options;
        options.manner = ui::Prompter::Manner::Announce;
        Window window{m_engine.home() + "/run/api.sock", options};
        window.awaitEngine();
        window.main.showMinimized();

        const auto fetch = ask();
        NotificationDaemon::awaitShown(1);
        QVERIFY(popup() == nullptr);
        outputOf("dunstctl", {"action"});
        QCOMPARE(textOf(awaitPopup(), "question"), "shop wants to connect to prices.test:80.");
        deny(*fetch);
        NotificationDaemon::awaitShown(0);
    }

    void aViolationIsToldAsText()
    {
        const NotificationDaemon dunst;
        RealWindow window{m_engine};
        window.main.showMinimized();
        await("another focus", [&] { return !window.main.isActiveWindow(); });
        m_engine.shell("shop", R"(echo 1 > $'.git/hooks/<a href=x>\e[8m\xe2\x80\xae&')");
        const QString told = NotificationDaemon::take();
        QVERIFY2(told.startsWith("Protected file\nshop")
                     && told.endsWith(R"(&lt;a href=x&gt;\x1b[8m\u202e&amp;)"),
                 qPrintable(told));
    }

    void theTrayCountsRequestsAndKeepsAClosedWindowAsking()
    {
        const Server panel{"trayer", {}};
        await("the tray", [] { return QSystemTrayIcon::isSystemTrayAvailable(); });
        RealWindow window{m_engine};
        const auto* tray = child<ui::Tray>(&window.main);
        QTRY_VERIFY(tray->geometry().isValid());
        bool finished = false;
        connect(&window.main, &ui::MainWindow::finished, this, [&] { finished = true; });
        window.main.close();

        const auto fetch = ask();
        awaitPopup();
        QCOMPARE(tray->toolTip(), "Cordon · 1 request waiting");
        deny(*fetch);
        QTRY_COMPARE(tray->toolTip(), "Cordon · Nothing is waiting");

        const QPoint icon = tray->geometry().center();
        xdotool({"mousemove", QString::number(icon.x()), QString::number(icon.y()), "click", "1"});
        QTRY_VERIFY(window.main.isVisible());
        QVERIFY(!finished);
    }

    void aSecondStartShowsTheFirstWindow()
    {
        const auto first = startWindow(m_engine, {"--background"});
        await("the first", [&] { return QFile::exists(m_engine.home() + "/run/window.sock"); });
        QCOMPARE(xWindows("^Cordon$"), QStringList{});

        QCOMPARE(finish(*startWindow(m_engine)).status, 0);
        const QString shown = awaitXWindow("^Cordon$");
        QCOMPARE(outputOf("xdotool", {"getwindowpid", shown}).toLongLong(), first->processId());

        // One that was killed leaves nothing in the next one's way.
        first->kill();
        first->waitForFinished();
        await("its end", [] { return xWindows("^Cordon$").isEmpty(); });
        const auto next = startWindow(m_engine);
        xdotool({"windowactivate", "--sync", awaitXWindow("^Cordon$"), "key", "ctrl+q"});
        QCOMPARE(finish(*next).status, 0);
    }

    void underWaylandItDrawsAndAnnouncesRequests()
    {
        const NotificationDaemon dunst;
        const Server compositor{"weston",
                                {"--backend=headless-backend.so", "--socket=wayland-test",
                                 "--shell=kiosk-shell.so", "--no-config", "--idle-time=0"}};
        const QString runtime = qEnvironmentVariable("XDG_RUNTIME_DIR");
        await("weston", [&] { return QFile::exists(runtime + "/wayland-test"); });
        const QProcessEnvironment before = m_engine.environment();
        for (const auto& [name, value] : {std::pair{"WAYLAND_DISPLAY", "wayland-test"},
                                          {"QT_QPA_PLATFORM", "wayland"},
                                          {"WAYLAND_DEBUG", "1"}})
            m_engine.environment().insert(name, value);
        const auto program = startWindow(m_engine);
        m_engine.environment() = before;

        QByteArray protocol;
        await("a picture", [&] {
            protocol += program->readAllStandardError();
            return protocol.contains("set_app_id(\"cordon\")")
                   && protocol.contains(".attach(wl_buffer");
        });
        const auto fetch = ask();
        QCOMPARE(NotificationDaemon::take(),
                 "A request is waiting for you\nshop wants to connect to prices.test:80.");
        deny(*fetch);
        QCOMPARE(program->state(), QProcess::Running);
        program->terminate();
        program->waitForFinished();
    }
};

CORDON_GUI_TEST_MAIN(DesktopTest)
#include "DesktopTest.moc"
