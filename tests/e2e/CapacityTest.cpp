// Many sandboxes at once, and the limits of each.

#include "tests/e2e/Crowd.h"

#include <QThread>

using namespace cordon::test;

namespace {

constexpr auto hog =
    "for (1..64) { push @all, 'x' x ((16 << 20) + $_); select undef, undef, undef, 0.1 }";

/// Every process forks, ten times over, so that a limit which fails leaves a thousand and not a
/// dead machine. Each signs a pipe, and the first prints how many did.
constexpr auto bomb = "pipe R, W; pipe HOLD, FREE; $first = $$; fork for 1..10; syswrite W, 'x'; "
                      "close W; if ($$ != $first) { close FREE; <HOLD>; exit } print length <R>";

} // namespace

class CapacityTest : public QObject {
    Q_OBJECT
private slots:
    void aCrowdLosesNoEventAndIsStillAnswered_data()
    {
        QTest::addColumn<int>("size");
        QTest::newRow("container") << 100;
        QTest::newRow("microvm") << std::max(2, QThread::idealThreadCount()) + 2;
    }

    void aCrowdLosesNoEventAndIsStillAnswered()
    {
        QFETCH(int, size);
        const QString tier = QTest::currentDataTag();
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        Crowd crowd{tier};
        const QByteArray said = crowd.growTo(size);
        QCOMPARE(said.contains("other sandboxes to start"), tier == "microvm");
        QCOMPARE(crowd.engine.list({"ls"}).size(), size);

        crowd.startWork(3);
        const auto request = crowd.engine.startShell(Crowd::nameOf(1), "curl -sSf asked.test");
        const QJsonObject approval = crowd.engine.awaitApproval();
        QCOMPARE(approval["sandbox"], Crowd::nameOf(1));
        VERIFY_STATUS(crowd.engine.run({"approve", approval["id"].toString()}), 0);
        VERIFY_STATUS(finish(*request), 0);
        crowd.finishWork();
        crowd.checkTheLog();
    }

    void aStartBeyondCapacityIsRefusedWithTheReason()
    {
        const TestEngine engine;
        const QStringList another{"run", "--name", "two", "--tier", quickTier(), "--", "true"};
        setUpMachines(engine, "pool.size = 0\ncapacity.sandboxes = 1");
        VERIFY_STATUS(engine.startSandbox("one", {"--tier", quickTier()}), 0);
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        const Outcome refused = engine.run(another);
        VERIFY_STATUS(refused, 125);
        VERIFY_SAYS(refused, "this computer runs 1, which is its limit");
        QVERIFY(engine.events("two").isEmpty());
        VERIFY_STATUS(engine.run({"rm", "one"}), 0);
        VERIFY_STATUS(engine.run(another), 0);

        setUpMachines(engine, "capacity.free_memory = '900000GiB'");
        VERIFY_SAYS(engine.run(another), "of memory free, and a start needs");
    }

    void limitsHoldAgainstABombAHogAndAFullDisk_data()
    {
        QTest::addColumn<QString>("tier");
        for (const char* tier : {"microvm", "container"})
            QTest::newRow(tier) << tier;
    }

    void limitsHoldAgainstABombAHogAndAFullDisk()
    {
        QFETCH(QString, tier);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        TestEngine engine;
        const Outcome started = engine.startSandbox(
            "box", {"--tier", tier, "--policy",
                    engine.policy("limits = {memory = '256MiB', cpus = 1, processes = 64, "
                                  "disk = '64MiB'}")});
        VERIFY_STATUS(started, 0);
        QCOMPARE(engine.shell("box", "nproc").out, "1\n");

        // It would take a gigabyte.
        VERIFY_STATUS(engine.run({"exec", "box", "--", "perl", "-e", hog}), 137);

        const Outcome bombed = engine.run({"exec", "box", "--", "perl", "-e", bomb});
        VERIFY_STATUS(bombed, 0);
        QVERIFY2(bombed.out.toInt() > 50 && bombed.out.toInt() < 80, bombed.all());

        if (tier == "container") {
            VERIFY_SAYS(started, "limits.disk is not enforced");
            QVERIFY(described(engine, "box").value("disk_bytes").isNull());
        } else {
            VERIFY_SAYS(engine.shell("box", "head -c 200M /dev/zero > /tmp/filler"),
                        "No space left");
            QCOMPARE(QFileInfo{folderOf(engine, "box") + "/disk.img"}.size(), 64 << 20);
        }
        QVERIFY(waitUntil([&] { return engine.shell("box", "echo alive > sign").status == 0; }));
        QCOMPARE(readFile(engine.workspace("sign")), "alive\n");
        VERIFY_STATUS(engine.run({"rm", "box"}), 0);
    }
};

QTEST_GUILESS_MAIN(CapacityTest)
#include "CapacityTest.moc"
