#include "tests/gui/Input.h"
#include "tests/gui/RealWindow.h"
#include "tests/support/TestServer.h"

#include <QDir>
#include <QTcpServer>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

/// A running sandbox named shop, selected in the window.
struct Shop {
    explicit Shop(const QString& policy = {})
    {
        const Outcome started =
            engine.startSandbox("shop", {"--tier", "container", "--policy", engine.policy(policy)});
        if (started.status != 0)
            throw std::runtime_error{started.all().toStdString()};
        window.open(Page::Sandboxes);
        select(main, "sandboxes", "shop");
    }

    TestEngine engine;
    RealWindow window{engine};
    QWidget* main = &window.main;
};

QString unusedPort()
{
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return QString::number(probe.serverPort());
}

} // namespace

class SandboxPageTest final : public QObject {
    Q_OBJECT
private slots:
    void theFormSaysWhatItWillReachAndTheSandboxGetsThat()
    {
        TestEngine engine;
        writeFile(engine.home() + "/config/policy.toml",
                  "version = 1\nnetwork.allow = ['docs.test']\n");
        RealWindow window{engine};
        click(&window.main, "overviewCreate");
        const QDialog* form = awaitDialog(&window.main);
        const auto reach = [form] { return child<QWidget>(form, "reach")->accessibleName(); };

        type(form, "folder", engine.workspace());
        choose(form, "agent", "A command");
        type(form, "command", "sleep infinity");
        choose(form, "tier", "container");
        type(form, "name", "shop");
        QTRY_VERIFY2(reach().contains("read and change") && reach().contains("docs.test"),
                     qPrintable(reach()));
        choose(form, "profile", "offline");
        QTRY_VERIFY2(!reach().contains("It asks you before"), qPrintable(reach()));
        QCOMPARE(submit(&window.main), "");

        const QJsonObject made = engine.list({"ls"}).value(0);
        QCOMPARE(made["tier"], "container");
        QCOMPARE(made["workspace"], engine.workspace());
        QCOMPARE(awaitText(&window.main, "isolation"), "Shared kernel");
        QVERIFY(engine.shell("shop", "curl -fsS http://other.test").err.contains("403"));
        QCOMPARE(engine.events("shop", "approval.request").size(), 0);
    }

    void aHostLeadsToItsRuleAndToItsEvents()
    {
        const TestServer server;
        const Shop shop{"[network]\nallow = ['docs.test:80']\ndeny = ['tracker.test']\n"
                        "[network.routes]\n"
                        + server.route("docs.test")};
        shop.window.open(ui::SandboxTab::Network);
        shop.engine.shell("shop", "curl -s http://docs.test http://tracker.test");
        awaitLine(shop.main, "hosts", "docs.test:80 | 0 |");
        select(shop.main, "hosts", "tracker.test:80 | 1 |");
        click(shop.main, "hostRule");
        QCOMPARE(awaitText(shop.main, "verdict"), "Deny");

        shop.window.open(ui::SandboxTab::Activity);
        awaitLine(shop.main, "sandboxEvents", "docs.test");
        shop.window.open(ui::SandboxTab::Network);
        click(shop.main, "hostEvents");
        awaitLine(shop.main, "events", "tracker.test");
        QTRY_VERIFY(linesOf(shop.main, "events").filter("| docs.test").isEmpty());
    }

    void aPortIsPublishedAndClosed()
    {
        const Shop shop;
        const QString port = unusedPort();
        const auto serving = shop.engine.startShell("shop", "python3 -m http.server 3000");
        const auto fetch = [&] {
            return shop.engine.runProgram("curl",
                                          {"-s", "http://127.0.0.1:" + port + "/README.md"});
        };
        shop.window.open(ui::SandboxTab::Ports);
        click(shop.main, "addPort");
        type(shop.main, "guestPort", "70000");
        QCOMPARE(submit(shop.main), "A port is a number from 1 to 65535.");
        type(shop.main, "guestPort", "3000");
        type(shop.main, "hostPort", port);
        QCOMPARE(submit(shop.main), "");
        await("the page", [&] { return fetch().out == "# Shop\n"; });

        select(shop.main, "ports", "127.0.0.1:" + port + " | 3000");
        click(shop.main, "removePort");
        QTRY_VERIFY(linesOf(shop.main, "ports").isEmpty());
        QCOMPARE(fetch().status, 7);
        serving->kill();
        serving->waitForFinished();
    }

    void aFolderIsGrantedAndRevoked()
    {
        const Shop shop{"network.allow = ['docs.test']"};
        writeFile(shop.engine.path("notes/plan.txt"), "Open daily.\n");
        shop.window.open(ui::SandboxTab::Access);
        awaitLine(shop.main, "openHosts", "docs.test");
        click(shop.main, "grant");
        type(shop.main, "hostFolder", shop.engine.path("notes"));
        QCOMPARE(submit(shop.main), "");
        select(shop.main, "mounts", "notes | Read |");
        QCOMPARE(shop.engine.shell("shop", "cat /mnt/notes/plan.txt").out, "Open daily.\n");
        QVERIFY(shop.engine.shell("shop", "touch /mnt/notes/new").status != 0);

        click(shop.main, "revoke");
        QTRY_VERIFY(linesOf(shop.main, "mounts").isEmpty());
        QVERIFY(shop.engine.shell("shop", "cat /mnt/notes/plan.txt").status != 0);
    }

    void isolatingFreezesItAndItsReceiptVerifies()
    {
        const Shop shop;
        trigger(shop.main, "isolate");
        type(shop.main, "reason", "It looks odd.\n");
        QVERIFY(child<QDialog>(shop.main)->isVisible());
        QCOMPARE(submit(shop.main), "");
        QTRY_COMPARE_WITH_TIMEOUT(textOf(shop.main, "state"), "Isolated", 30'000);
        QCOMPARE(textOf(shop.main, "sandboxError"), "");
        QVERIFY(!child(shop.main, "primary")->isVisible());
        QVERIFY(shop.engine.shell("shop", "true").status != 0);
        shop.window.open(ui::SandboxTab::Access);
        QTRY_VERIFY(visibleText(shop.main).contains("It is isolated"));

        const QString file = shop.engine.path("receipt.json");
        trigger(shop.main, "receipt");
        chooseFile(shop.main, file);
        QVERIFY(awaitText(shop.main, "sandboxError").startsWith("Saved a signed summary"));
        QCOMPARE(shop.engine.run({"audit", "verify", file}).status, 0);
    }
};

CORDON_GUI_TEST_MAIN(SandboxPageTest)
#include "SandboxPageTest.moc"
