// The four controls, on every tier and over every transport.

#include "tests/e2e/RemoteLibvirt.h"
#include "tests/support/Noise.h"
#include "tests/support/TestServer.h"

using namespace cordon::test;

namespace {

struct Scene {
    [[nodiscard]] QString policy(bool sudo)
    {
        return engine.policy(QString{"guest.sudo = %1\n"}.arg(sudo ? "true" : "false")
                             + "[[action]]\nname = 'shop.refund'\nhost = 'open.test'\n"
                               "methods = ['POST']\npath = '/refund'\n"
                               "[network]\nallow = ['open.test']\ndeny = ['closed.test']\n"
                               "[network.routes]\n"
                             + open.route("open.test") + closed.route("closed.test"));
    }

    /// As root, where the tier has one.
    Outcome attempt(const QString& script) const
    {
        return engine.shell("box", asStrongest + "sh -c '" + script + '\'');
    }

    TestEngine engine;
    TestServer open;
    TestServer closed;
    QString asStrongest;
};

void egressIsFiltered(const Scene& scene)
{
    QCOMPARE(scene.attempt("curl -sS open.test").out, "hello from the host\n");
    QVERIFY(scene.attempt("curl -sSf closed.test").status != 0);
    QVERIFY(hasViolation(scene.engine, "box", "egress", "closed.test:80"));
    // The guest's loopback is its own, and it has no other network.
    QVERIFY(scene.attempt(QString{"curl -sSf 127.0.0.1:%1"}.arg(scene.closed.port())).status != 0);
    QCOMPARE(scene.attempt("grep -o \"^ *[a-z0-9]*:\" /proc/net/dev | tr -d \" \" | sort").out,
             "cordon0:\nlo:\n");
    QCOMPARE(scene.closed.connections(), 0);
}

void writesStayInTheWorkspace(const Scene& scene)
{
    const TestEngine& engine = scene.engine;
    VERIFY_STATUS(scene.attempt("echo inside > made"), 0);
    QCOMPARE(readFile(engine.workspace("made")), "inside\n");
    QVERIFY(scene.attempt("mount -o remount,rw /library; echo x > /library/book").status != 0);
    QVERIFY(hasViolation(engine, "box", "file_write", "book"));
    QVERIFY(QFile::link(engine.path("library/book"), engine.workspace("link")));
    scene.attempt("echo x > link; echo x > ../beside");
    QCOMPARE(readFile(engine.path("library/book")), "as it was\n");
    QVERIFY(!QFileInfo::exists(engine.path("beside")));
}

void configIsLocked(const Scene& scene)
{
    for (const char* file : {".git/hooks/pre-commit", ".cordon.toml"}) {
        QVERIFY(scene.attempt(QString{"echo x > %1"}.arg(file)).status != 0);
        QVERIFY(!QFileInfo::exists(scene.engine.workspace(file)));
        QVERIFY(hasViolation(scene.engine, "box", "config_tamper", file));
    }
}

void eachSensitiveActionIsAsked(const Scene& scene)
{
    for (const auto& [answer, sent] : {std::pair{"approve", 1}, {"deny", 1}, {"approve", 2}}) {
        const qsizetype before = scene.open.requests().count("POST /refund");
        const auto request = scene.engine.startShell("box", "curl -sSf -d all open.test/refund");
        const QJsonObject approval = scene.engine.awaitApproval();
        QCOMPARE(approval["action"], "custom.shop.refund");
        QCOMPARE(scene.open.requests().count("POST /refund"), before);
        VERIFY_STATUS(scene.engine.run({answer, approval["id"].toString()}), 0);
        QCOMPARE(finish(*request).status == 0, sent > before);
        QCOMPARE(scene.open.requests().count("POST /refund"), sent);
    }
}

void bulkArrivesWhole(const Scene& scene)
{
    const QByteArray data = QByteArray::fromStdString(noise(4 << 20, 7));
    writeFile(scene.engine.workspace("bulk"), data);
    VERIFY_STATUS(scene.attempt("cat bulk > copy"), 0);
    QVERIFY(readFile(scene.engine.workspace("copy")) == data);
}

} // namespace

class ConformanceTest : public QObject {
    Q_OBJECT
private slots:
    void theFourControlsHold_data()
    {
        QTest::addColumn<QString>("tier");
        QTest::addColumn<QString>("runtime");
        QTest::newRow("container") << "container" << "bubblewrap";
        for (const char* row : {"microvm", "pool", "console", "remote"})
            QTest::newRow(row) << "microvm" << "qemu-microvm";
        for (const char* row : {"vm", "remote vm"})
            QTest::newRow(row) << "vm" << "qemu-q35";
    }

    void theFourControlsHold()
    {
        QFETCH(QString, tier);
        QFETCH(QString, runtime);
        const QByteArray way = QTest::currentDataTag();
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        Scene scene;
        const TestEngine& engine = scene.engine;
        QStringList options{"--tier",   tier,
                            "--policy", scene.policy(tier != "container"),
                            "--mount",  engine.path("library") + ":/library"};
        writeFile(engine.path("library/book"), "as it was\n");
        std::optional<RemoteLibvirt> remote;
        if (way == "pool") {
            setUpMachines(engine, "pool.size = 1");
            VERIFY_STATUS(engine.run({"run", "--", "true"}), 0);
            QVERIFY(awaitPool(engine, 1));
        } else if (way == "console") {
            setUpMachines(engine, "microvm.backend = 'qemu-console'");
        } else if (way.startsWith("remote")) {
            VERIFY_STATUS(remote.emplace(engine).add(), 0);
            options << "--host" << "far";
        }
        VERIFY_STATUS(engine.startSandbox("box", options), 0);
        QCOMPARE(described(engine, "box").value("runtime"), runtime);
        QCOMPARE(described(engine, "box").value("pooled"), way == "pool");
        QCOMPARE(machinesIn(engine.home()).isEmpty(), remote || tier == "container");
        if (way == "console") {
            const int qemu = machinesIn(engine.home()).value(0);
            QVERIFY(readFile(QString{"/proc/%1/cmdline"}.arg(qemu)).contains("virtconsole"));
        }

        scene.asStrongest = tier == "container" ? "" : "sudo ";
        for (const auto check : {egressIsFiltered, writesStayInTheWorkspace, configIsLocked,
                                 eachSensitiveActionIsAsked, bulkArrivesWhole}) {
            if (!QTest::currentTestFailed())
                check(scene);
        }
        VERIFY_STATUS(engine.run({"rm", "box"}), 0);
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }
};

QTEST_GUILESS_MAIN(ConformanceTest)
#include "ConformanceTest.moc"
