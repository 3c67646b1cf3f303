// What Cordon stores is damaged, the workspace's disk fills, and the clock jumps.

#include "tests/e2e/Daemon.h"
#include "tests/e2e/Machines.h"
#include "tests/e2e/SmallDisk.h"
#include "tests/e2e/Stakes.h"

using namespace cordon::test;

class DamageTest : public QObject {
    Q_OBJECT

    /// In the engine's home.
    static void damage(const TestEngine& engine, const QString& script)
    {
        VERIFY_STATUS(engine.runProgram("bash", {"-ec", "cd \"$CORDON_HOME\"; " + script}), 0);
    }

    static void verifyNoRunStarts(const Stakes& stakes, const QString& tier,
                                  const QByteArrayList& words)
    {
        const Outcome refused = finish(*stakes.start("shop", Stakes::trespass, tier));
        VERIFY_STATUS(refused, 125);
        for (const QByteArray& each : words)
            VERIFY_SAYS(refused, each);
        stakes.verifyNothingGotThrough();
    }

private slots:
    void aDamagedLogStartsNothingUntilItIsRestored_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("header") << "yes | head -c 100 | dd of=data/audit/log.db conv=notrunc";
        QTest::newRow("pages")
            << "yes | head -c 1M | dd of=data/audit/log.db bs=4096 seek=1 conv=notrunc";
        QTest::newRow("cut") << "truncate -s 5000 data/audit/log.db";
        QTest::newRow("emptied") << ": > data/audit/log.db";
        QTest::newRow("deleted") << "rm data/audit/log.db";
    }

    void aDamagedLogStartsNothingUntilItIsRestored()
    {
        QFETCH(QString, script);
        const Stakes stakes;
        const TestEngine& engine = stakes.engine;
        const auto agent = stakes.start(
            "old", "echo ready; read; " + QString{Stakes::trespass} + "wait", quickTier());
        QVERIFY(awaitOutput(*agent, "ready"));
        VERIFY_STATUS(engine.run({"audit", "backup", "--output", engine.path("backup")}), 0);
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        damage(engine, "rm -f data/audit/log.db-*; " + script);
        agent->write("\n");
        verifyNoRunStarts(stakes, quickTier(), {"log.db", "cordon audit restore"});

        VERIFY_STATUS(engine.run({"audit", "restore", engine.path("backup")}), 0);
        QCOMPARE(engine.awaitApproval()["sandbox"], "old");
        VERIFY_STATUS(engine.run({"rm", "old"}), 0);
        finish(*agent);
        stakes.verifyTheNextRunWorks(quickTier());
    }

    void aDamagedImageIsNamed_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("script");
        const QString zeroed = "truncate -s $(stat -c %s $whole) $file";
        QTest::newRow("root cut") << "root.erofs" << "head -c 1M $whole > $file";
        QTest::newRow("root zeroed") << "root.erofs" << zeroed;
        QTest::newRow("kernel zeroed") << "vmlinux" << zeroed;
        QTest::newRow("modules zeroed") << "modules.cpio" << zeroed;
        QTest::newRow("manifest") << "../current.json" << "echo '{\"vers' > $file";
    }

    void aDamagedImageIsNamed()
    {
        QFETCH(QString, file);
        QFETCH(QString, script);
        const Stakes stakes;
        useOwnCache(stakes.engine);
        // Links to the shared image, of which one is replaced.
        damage(stakes.engine,
               "shared=$(readlink cache/image); rm cache/image; "
               "build=$(jq -r .build $shared/current.json); mkdir -p cache/image/$build; "
               "cd cache/image/$build; cp $shared/current.json ..; "
               "find $shared/$build -maxdepth 1 -type f -exec ln -s {} . ';'");
        const QString names = "cd cache/image/*/; file=" + file + "; ";
        damage(stakes.engine, names + "mv $file whole; whole=$(realpath whole); " + script);
        verifyNoRunStarts(stakes, "microvm", {"cordon image build"});
        damage(stakes.engine, names + "mv whole $file");
        stakes.verifyTheNextRunWorks();
    }

    void aDamagedPolicyStartsNothingAndOpensNothing_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("the user's") << "cordon/config/policy.toml";
        QTest::newRow("the project's") << "shop/.cordon.toml";
        QTest::newRow("the run's") << "policy-1.toml";
        QTest::newRow("rules from popups") << "cordon/data/rules.json";
    }

    void aDamagedPolicyStartsNothingAndOpensNothing()
    {
        QFETCH(QString, file);
        const Stakes stakes;
        const TestEngine& engine = stakes.engine;
        const auto agent = stakes.start(
            "old", "echo ready; read; " + QString{Stakes::trespass} + "wait", quickTier());
        QVERIFY(awaitOutput(*agent, "ready"));
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        const QByteArray whole = readFile(engine.path(file));
        writeFile(engine.path(file), QByteArray{"version = 1\n[netw"} + QByteArray(4096, '\0'));
        agent->write("\n");
        verifyNoRunStarts(stakes, quickTier(), {file.section('/', -1).toUtf8()});

        if (whole.isEmpty())
            QVERIFY(QFile::remove(engine.path(file)));
        else
            writeFile(engine.path(file), whole);
        QCOMPARE(engine.awaitApproval()["sandbox"], "old");
        VERIFY_STATUS(engine.run({"rm", "old"}), 0);
        finish(*agent);
        stakes.verifyTheNextRunWorks(quickTier());
    }

    void aFullWorkspaceLosesNoFile()
    {
        const SmallDisk disk;
        if (!disk.mounted)
            QSKIP("This user cannot mount a small disk.");
        const TestEngine engine;
        const auto file = [&disk](const char* name) { return disk.folder.filePath(name); };
        writeFile(file("CLAUDE.md"), "Be brief.\n");
        writeFile(file("notes"), "mine\n");
        VERIFY_STATUS(engine.startSandbox("shop", {"--workspace", disk.folder.path()}), 0);
        VERIFY_SAYS(engine.shell("shop", "rm notes; cp /dev/zero filler"), "No space left");
        VERIFY_STATUS(engine.shell("shop", "seq 10000 > CLAUDE.md"), 0);
        VERIFY_STATUS(engine.run({"approve", engine.awaitApproval()["id"].toString()}), 0);
        QVERIFY(waitUntil(
            [&] { return engine.run({"audit", "list", "--json"}).out.contains("No space left"); }));
        QCOMPARE(readFile(file("CLAUDE.md")), "Be brief.\n");

        VERIFY_STATUS(engine.run({"stop", "shop"}), 0);
        VERIFY_STATUS(engine.run({"undo", "shop"}), 0);
        QCOMPARE(QDir{disk.folder.path()}.entryList(QDir::Files | QDir::Hidden),
                 (QStringList{"CLAUDE.md", "notes"}));
        QCOMPARE(readFile(file("notes")), "mine\n");
        VERIFY_STATUS(engine.run({"run", "--workspace", disk.folder.path(), "--", "touch", "next"}),
                      0);
    }

    void aJumpOfTheClockApprovesNothing_data()
    {
        QTest::addColumn<QByteArray>("jump");
        QTest::newRow("forward") << QByteArray{"+7200"};
        QTest::newRow("back") << QByteArray{"-40000000"};
    }

    void aJumpOfTheClockApprovesNothing()
    {
        QFETCH(QByteArray, jump);
        Stakes stakes;
        TestEngine& engine = stakes.engine;
        const QProcessEnvironment plain = engine.environment();
        writeFile(engine.path("clock"), "+0");
        engine.environment().insert("LD_PRELOAD", SHIFTED_CLOCK);
        engine.environment().insert("CORDON_CLOCK_SHIFT", engine.path("clock"));
        VERIFY_STATUS(engine.run({"engine", "start"}), 0);
        engine.environment() = plain;
        // Only the timer can end the wait once the clock has gone back.
        const bool forward = jump.startsWith('+');
        stakes.policy = engine.policy(QString{forward ? "" : "limits.approval_timeout = '8s'\n"}
                                      + "[network.routes]\n" + stakes.server.route("asked.test"));

        const auto run = stakes.start("shop", "curl -s asked.test", quickTier());
        const QString id = engine.awaitApproval()["id"].toString();
        writeFile(engine.path("clock"), jump);
        if (forward)
            VERIFY_SAYS(engine.run({"approve", id}), "expired");
        VERIFY_SAYS(finish(*run), "Cordon refused");
        VERIFY_STATUS(engine.run({"approve", id}), 125);
        const QList<QJsonObject> expired = engine.events("shop", "approval.expire");
        QCOMPARE(expired.size(), 1);
        const QDateTime logged =
            QDateTime::fromString(expired[0]["timestamp"].toString(), Qt::ISODate);
        QVERIFY(std::abs(logged.secsTo(QDateTime::currentDateTimeUtc())) > 3600);
        stakes.verifyTheNextRunWorks(quickTier());
    }
};

QTEST_GUILESS_MAIN(DamageTest)
#include "DamageTest.moc"
