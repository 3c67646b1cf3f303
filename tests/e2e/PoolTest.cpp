// Booted guests that wait for a start.

#include "tests/e2e/Machines.h"

#include <QDateTime>

#include <csignal>

using namespace cordon::test;

namespace {

bool wasPooled(const TestEngine& engine, const QString& name)
{
    return engine.events(name, "sandbox.start").at(0).value("input_params")["pooled"].toBool();
}

} // namespace

class PoolTest : public QObject {
    Q_OBJECT
private slots:
    void eachGuestServesOnceWithFreshRandomnessAndTheRightTime()
    {
        const TestEngine engine;
        setUpMachines(engine, "");
        VERIFY_STATUS(engine.run({"run", "--name", "first", "--", "true"}), 0);
        QVERIFY(!wasPooled(engine, "first"));

        QSet<QByteArray> seen;
        for (const char* name : {"second", "third", "fourth"}) {
            QVERIFY(awaitPool(engine, 2));
            const qint64 before = QDateTime::currentSecsSinceEpoch();
            const Outcome ran =
                engine.run({"run", "--name", name, "--", "sh", "-ec",
                            "test ! -e /tmp/used; touch /tmp/used; date +%s; hostname; "
                            "cat /proc/sys/kernel/random/boot_id; od -An -N16 -tx8 /dev/urandom"});
            VERIFY_STATUS(ran, 0);
            QVERIFY(wasPooled(engine, name));
            const QByteArrayList lines = ran.out.split('\n');
            QVERIFY(lines[0].toLongLong() >= before - 1);
            QVERIFY(lines[0].toLongLong() <= QDateTime::currentSecsSinceEpoch() + 1);
            QCOMPARE(lines[1], name);
            seen << lines[2] << lines[3];
        }
        QCOMPARE(seen.size(), 6);

        // Neither one of another size nor a start that asks for a cold boot gets a waiting guest.
        VERIFY_STATUS(engine.run({"run", "--name", "cold", "--cold", "--", "true"}), 0);
        QVERIFY(!wasPooled(engine, "cold"));
        const Outcome small = engine.run({"run", "--name", "small", "--cpus", "1", "--", "nproc"});
        QCOMPARE(small.out, "1\n");
        QVERIFY(!wasPooled(engine, "small"));

        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        QCOMPARE(machinesIn(engine.home()), QList<int>{});
    }

    void aPooledGuestIsKeptAndRecoveredLikeAnyOther()
    {
        const TestEngine engine;
        setUpMachines(engine, "pool.size = 1");
        VERIFY_STATUS(engine.run({"run", "--", "true"}), 0);
        QVERIFY(awaitPool(engine, 1));
        VERIFY_STATUS(engine.startSandbox("kept", {"--keep"}), 0);
        QVERIFY(wasPooled(engine, "kept"));
        QVERIFY(awaitPool(engine, 1));

        kill(engine.list({"engine", "status"}).value(0).value("pid").toInt(), SIGKILL);
        QVERIFY(waitUntil([&] { return engine.run({"engine", "start"}).status == 0; }));
        QVERIFY(waitUntil([&] { return QDir{engine.home() + "/data/pool"}.isEmpty(); }));
        QCOMPARE(machinesIn(engine.home()).size(), 1);
        VERIFY_STATUS(engine.shell("kept", "echo state > /tmp/note"), 0);
        for (const char* step : {"pause", "resume", "stop"})
            VERIFY_STATUS(engine.run({step, "kept"}), 0);
        QCOMPARE(machinesIn(engine.home()), QList<int>{});
        VERIFY_STATUS(engine.run({"start", "kept"}), 0);
        QCOMPARE(engine.shell("kept", "cat /tmp/note").out, "state\n");
    }

    void itReplacesADeadGuestAndEmptiesWhenIdleOrTurnedOff()
    {
        const TestEngine engine;
        const QString folder = engine.home() + "/data/pool";
        setUpMachines(engine, "pool.size = 1");
        VERIFY_STATUS(engine.run({"run", "--", "true"}), 0);
        QVERIFY(awaitPool(engine, 1));
        const QList<int> waiting = machinesIn(folder);
        QCOMPARE(waiting.size(), 1);
        kill(waiting[0], SIGKILL);
        QVERIFY(waitUntil([&] { return !machinesIn(folder).contains(waiting[0]); }));
        VERIFY_STATUS(engine.run({"run", "--", "true"}), 0);
        QVERIFY(waitUntil([&] { return !machinesIn(folder).isEmpty(); }));

        setUpMachines(engine, "pool = {size = 1, idle = '2s'}");
        QVERIFY(awaitPool(engine, 0));
        QVERIFY(waitUntil([&] { return machinesIn(folder).isEmpty() && QDir{folder}.isEmpty(); }));

        setUpMachines(engine, "# Mine.\n[pool]\nsize = 1");
        VERIFY_STATUS(engine.run({"run", "--", "true"}), 0);
        QVERIFY(awaitPool(engine, 1));
        VERIFY_SAYS(engine.run({"pool", "--size", "0"}), "the pool is off");
        QVERIFY(waitUntil([&] { return machinesIn(folder).isEmpty(); }));
        QVERIFY(
            readFile(engine.home() + "/config/engine.toml").contains("# Mine.\n[pool]\nsize = 0"));
    }

    void aMistakeInTheSettingsIsNamedAndStartsNothing()
    {
        const TestEngine engine;
        setUpMachines(engine, "[pool]\nsise = 1");
        const Outcome refused = engine.run({"run", "--", "true"});
        VERIFY_STATUS(refused, 125);
        VERIFY_SAYS(refused, "engine.toml:3: pool.sise: unknown key; did you mean size?");
        VERIFY_SAYS(engine.run({"doctor"}), "did you mean size?");
    }

    void cloudHypervisorIsLabelledAndNeverReplacedByQemu()
    {
        TestEngine engine;
        engine.environment().insert("CORDON_NO_KVM", "1");
        VERIFY_SAYS(engine.run({"doctor"}), "not run: the cloud-hypervisor back end");
        setUpMachines(engine, "microvm.backend = 'Cloud-Hypervisor'");
        VERIFY_STATUS(engine.run({"doctor"}), 1);
        const Outcome refused = engine.run({"run", "--", "true"});
        VERIFY_STATUS(refused, 125);
        VERIFY_SAYS(refused, "cloud-hypervisor needs KVM");
    }
};

QTEST_GUILESS_MAIN(PoolTest)
#include "PoolTest.moc"
