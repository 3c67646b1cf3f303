// How long a sandbox lasts, and what lasts of it.

#include "tests/e2e/Machines.h"
#include "tests/e2e/Remains.h"

#include <QDateTime>

#include <fcntl.h>

#include <csignal>
#include <thread>

using namespace cordon::test;

class KeptTest : public QObject {
    Q_OBJECT
private slots:
    void aWarningComesBeforeTheEndAndKeepingSavesTheDisk()
    {
        TestEngine engine;
        const auto run = engine.start({"run", "--name", "brief", "--tier", quickTier(), "--policy",
                                       engine.policy("limits.ttl = '16s'"), "--", "sh", "-c",
                                       "echo work > /tmp/note; echo begun; sleep 600"});
        QVERIFY(awaitOutput(*run, "begun"));
        QVERIFY(described(engine, "brief").value("expires_at").isString());
        VERIFY_SAYS(engine.run({"keep", "brief"}), "brief is kept");
        const Outcome ended = finish(*run);
        VERIFY_SAYS(ended, "brief reaches its time limit in");
        VERIFY_SAYS(ended, "it reached its time limit of 16s");
        QCOMPARE(engine.events("brief", "sandbox.expiring").size(), 1);
        VERIFY_STATUS(engine.run({"start", "brief"}), 0);
        QCOMPARE(engine.shell("brief", "cat /tmp/note").out, "work\n");
    }

    void aKeptSandboxSurvivesARestartOfTheHost()
    {
        TestEngine engine;
        VERIFY_STATUS(
            engine.startSandbox("kept", {"--keep", "--policy", engine.policy("guest.sudo = true")}),
            0);
        VERIFY_STATUS(engine.startSandbox("passing", {"--tier", quickTier()}), 0);
        VERIFY_STATUS(engine.shell("kept", "echo a > /tmp/a; echo b | sudo tee /etc/b; sync"), 0);

        // As a power cut leaves things: no process, no socket, and another boot's id.
        QList<int> processes{engine.list({"engine", "status"}).value(0).value("pid").toInt()};
        QStringList records;
        for (const char* name : {"kept", "passing"}) {
            const Remains remains{engine, name};
            processes << remains.guestProcesses() << remains.warden();
            records << folderOf(engine, name) + "/sandbox.json";
        }
        for (const int signal : {SIGSTOP, SIGKILL})
            std::ranges::for_each(processes, [signal](int process) { kill(process, signal); });
        QVERIFY(waitUntil([&] { return machinesIn(engine.home()).isEmpty(); }));
        QVERIFY(QDir{engine.home() + "/run"}.removeRecursively());
        const QByteArray boot = readFile("/proc/sys/kernel/random/boot_id").trimmed();
        for (const QString& record : records)
            writeFile(record, readFile(record).replace(boot, "an earlier boot"));

        QVERIFY(waitUntil([&] { return engine.list({"ls"}).size() == 1; }));
        QVERIFY(waitUntil([&] { return described(engine, "kept").value("state") == "stopped"; }));
        QCOMPARE(described(engine, "kept").value("end_reason"), "this computer was restarted");
        VERIFY_STATUS(engine.run({"start", "kept"}), 0);
        QCOMPARE(engine.shell("kept", "cat /tmp/a /etc/b").out, "a\nb\n");
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }

    void afterTheHostHasSleptTheGuestGoesOnWithTheRightTime()
    {
        TestEngine engine;
        VERIFY_STATUS(engine.startSandbox("box", {"--policy", engine.policy("guest.sudo = true")}),
                      0);
        const auto lag = [&] {
            return QDateTime::currentSecsSinceEpoch()
                   - engine.shell("box", "date +%s").out.trimmed().toLongLong();
        };
        // As a night's sleep leaves it: the guest's clock stood still, and so did every process.
        VERIFY_STATUS(engine.shell("box", "sudo date -s '8 hours ago'"), 0);
        const Remains remains{engine, "box"};
        const QList<int> processes =
            remains.guestProcesses()
            << remains.warden() << engine.list({"engine", "status"}).value(0).value("pid").toInt();
        std::ranges::for_each(processes, [](int process) { kill(process, SIGSTOP); });
        QTest::qWait(4000);
        std::ranges::for_each(processes, [](int process) { kill(process, SIGCONT); });

        QVERIFY(waitUntil([&] { return std::abs(lag()) < 60; }, 60'000));
        VERIFY_STATUS(engine.shell("box", "echo awake > sign"), 0);
        QCOMPARE(readFile(engine.workspace("sign")), "awake\n");
    }

    void snapshotsAreRestoredAndForked_data()
    {
        QTest::addColumn<QString>("tier");
        for (const char* tier : {"microvm", "container"})
            QTest::newRow(tier) << tier;
    }

    void snapshotsAreRestoredAndForked()
    {
        QFETCH(QString, tier);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        TestEngine engine;
        const auto write = [&](const QString& name, const QString& word) {
            return engine.shell(name,
                                "mkdir -p deps; echo " + word + " | tee /tmp/a deps/b shared");
        };
        const auto read = [&](const QString& name) {
            return engine.shell(name, "cat /tmp/a deps/b shared").out.simplified();
        };
        VERIFY_STATUS(engine.startSandbox("box", {"--tier", tier, "--policy",
                                                  engine.policy("files.private = ['deps']")}),
                      0);
        VERIFY_SAYS(engine.run({"snapshot", "restore", "box"}), "it has no snapshot");
        VERIFY_STATUS(write("box", "one"), 0);
        VERIFY_SAYS(engine.run({"snapshot", "save", "box", "good"}), "box is now kept");
        VERIFY_SAYS(engine.run({"snapshot", "save", "box", "good"}),
                    "already has a snapshot named");
        VERIFY_SAYS(engine.run({"snapshot", "save", "box", "../out"}), "cannot name a snapshot");
        VERIFY_STATUS(write("box", "two"), 0);
        if (tier == "microvm") {
            VERIFY_STATUS(engine.run({"pause", "box"}), 0);
            VERIFY_SAYS(engine.run({"fork", "box"}), "only in its memory");
            VERIFY_STATUS(engine.run({"resume", "box"}), 0);
        }

        VERIFY_STATUS(engine.run({"fork", "box", "twin"}), 0);
        QCOMPARE(read("twin"), "two two two");
        VERIFY_STATUS(write("twin", "three"), 0);
        QCOMPARE(read("box"), "two two three");
        QCOMPARE(engine.events("twin", "sandbox.fork").value(0).value("resource")["name"], "box");
        VERIFY_SAYS(engine.run({"fork", "box", "twin"}), "already named twin");
        VERIFY_SAYS(engine.run({"fork", "box", "lost", "--workspace", engine.path("none")}),
                    "none");

        VERIFY_STATUS(engine.run({"snapshot", "restore", "box", "good"}), 0);
        QCOMPARE(read("box"), "one one three");
        VERIFY_STATUS(engine.run({"rm", "twin"}), 0);
        VERIFY_STATUS(engine.run({"stop", "box"}), 0);
        VERIFY_STATUS(engine.run({"snapshot", "save", "box"}), 0);
        VERIFY_STATUS(engine.run({"fork", "box", "late", "--snapshot", "good"}), 0);
        VERIFY_STATUS(engine.run({"snapshot", "rm", "box", "good"}), 0);
        QCOMPARE(engine.list({"snapshot", "ls", "box"}).value(0).value("name"), "2");
        VERIFY_STATUS(engine.run({"rm", "box"}), 0);
        QCOMPARE(read("late"), "one one three");

        // What was isolated never runs again, under any name.
        VERIFY_STATUS(engine.run({"isolate", "late"}), 0);
        VERIFY_SAYS(engine.run({"fork", "late"}), "is isolated");
        QCOMPARE(QDir{engine.home() + "/data/sandboxes"}
                     .entryList(QDir::Dirs | QDir::NoDotAndDotDot)
                     .size(),
                 1);
    }

    void aContainerThatSwapsFoldersForLinksGetsNoFileOfTheHostCopied()
    {
        if (!containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        const TestEngine engine;
        VERIFY_STATUS(engine.startSandbox("box", {"--tier", "container"}), 0);
        const QString tmp = folderOf(engine, "box") + "/disk/tmp";
        for (int number = 0; number < 300; ++number) {
            writeFile(engine.path("private/" + QString::number(number)), "the user's");
            writeFile(tmp + "/folder/" + QString::number(number), "the guest's");
        }
        QVERIFY(QFile::link(engine.path("private"), tmp + "/link"));
        // As a process would that had woken itself from the pause.
        const std::jthread swapper{[base = tmp.toStdString()](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                renameat2(AT_FDCWD, (base + "/folder").c_str(), AT_FDCWD, (base + "/link").c_str(),
                          RENAME_EXCHANGE);
                std::this_thread::sleep_for(std::chrono::milliseconds{2});
            }
        }};
        for (int round = 0; round < 10; ++round)
            engine.run({"snapshot", "save", "box"});
        QCOMPARE(engine.events("box", "sandbox.pause").size(), 10);
        const Outcome found = engine.runProgram(
            "grep", {"-rl", "the user's", folderOf(engine, "box") + "/snapshots"});
        QVERIFY2(found.status == 1, found.all());
    }

    void pruneShowsFirstAndTakesStoppedSandboxesOnlyWhenAsked()
    {
        const TestEngine engine;
        useOwnCache(engine);
        for (const char* name : {"stopped", "running", "evidence"})
            VERIFY_STATUS(engine.startSandbox(name, {"--keep", "--tier", quickTier()}), 0);
        VERIFY_STATUS(engine.shell("stopped", "head -c 8M /dev/urandom > /tmp/data"), 0);
        VERIFY_STATUS(engine.run({"isolate", "evidence"}), 0);
        for (const char* name : {"stopped", "evidence"})
            VERIFY_STATUS(engine.run({"stop", name}), 0);

        const QList<QJsonObject> parts = engine.list({"prune", "--dry-run", "--stopped"});
        const auto stopped = std::ranges::find(
            parts, "stopped", [](const QJsonObject& part) { return part["kind"].toString(); });
        QVERIFY(stopped != parts.end() && stopped->value("bytes").toInteger() >= 8 << 20);
        VERIFY_SAYS(engine.run({"prune"}), "--stopped removes them");
        QCOMPARE(engine.list({"ls"}).size(), 3);
        const QString folder = folderOf(engine, "stopped");
        VERIFY_SAYS(engine.run({"prune", "--stopped"}), "removed stopped\n");
        QVERIFY(!QFileInfo::exists(folder));
        QCOMPARE(engine.list({"ls"}).size(), 2);
        VERIFY_STATUS(engine.shell("running", "true"), 0);
    }
};

QTEST_GUILESS_MAIN(KeptTest)
#include "KeptTest.moc"
