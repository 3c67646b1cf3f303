// Each process of a microVM's run is killed at each stage. Only this test's own are touched.

#include "tests/e2e/Daemon.h"
#include "tests/e2e/Remains.h"
#include "tests/e2e/Session.h"
#include "tests/e2e/Stakes.h"

using namespace cordon::test;

class StagesTest : public QObject {
    Q_OBJECT

    static QString scriptFor(const QString& stage)
    {
        if (stage == "ending")
            return "echo changed > CLAUDE.md; echo ready";
        if (stage == "writing") {
            return "echo ready; while :; do seq 20000 > data.new && mv data.new data; "
                   "echo x 2>/dev/null > .git/hooks/pre-commit; done";
        }
        return Stakes::trespass + QString{"echo ready; sleep 1000"};
    }

    static bool reach(const Stakes& stakes, QProcess& run, const QString& stage)
    {
        const TestEngine& engine = stakes.engine;
        if (stage == "booting") {
            return waitUntil([&] { return !engine.events("shop").isEmpty(); })
                   && waitUntil([&] { return Remains{engine, "shop"}.warden() > 0; });
        }
        return awaitOutput(run, "ready") && waitUntil([&] {
                   return stage == "writing"
                              ? QFileInfo::exists(engine.workspace("data"))
                              : engine.list({"approvals"}).size() == (stage == "asking" ? 2 : 1);
               });
    }

private slots:
    void nothingGetsThroughAndTheNextRunWorks_data()
    {
        QTest::addColumn<QString>("stage");
        QTest::addColumn<QString>("victim");
        QTest::addColumn<QString>("cause");
        for (const QString stage : {"booting", "writing", "asking", "ending"}) {
            const bool early = stage == "booting";
            const QMap<QString, QString> causes{
                {"cli", "started it went away"},
                {"daemon", "engine"},
                {"warden", early ? "the warden did not start" : "the warden ended"},
                {"qemu", early ? "the guest failed as it started" : "the machine ended"}};
            for (const QString& victim : causes.keys())
                QTest::newRow(qPrintable(victim + '-' + stage))
                    << stage << victim << causes[victim];
        }
    }

    void nothingGetsThroughAndTheNextRunWorks()
    {
        QFETCH(QString, stage);
        QFETCH(QString, victim);
        QFETCH(QString, cause);
        const Stakes stakes;
        const TestEngine& engine = stakes.engine;
        const int daemon = statusOf(engine)["pid"].toInt();
        const auto run = stakes.start("shop", scriptFor(stage));
        QVERIFY(reach(stakes, *run, stage));
        const Remains remains{engine, "shop"};
        const QList<QJsonObject> waiting = engine.list({"approvals"});
        killOwn(victim == "cli"      ? static_cast<int>(run->processId())
                : victim == "daemon" ? daemon
                : victim == "warden" ? remains.warden()
                                     : remains.guestProcesses().value(0));

        // A sandbox outlives the engine, and a change that was left for review outlives its guest.
        const bool livesOn =
            (victim == "daemon" && stage != "booting") || (victim == "qemu" && stage == "ending");
        if (livesOn && victim == "daemon")
            QVERIFY(awaitErrors(*run, "cordon engine start"));
        if (livesOn)
            VERIFY_STATUS(engine.run({"rm", "shop"}), 0);
        const Outcome outcome = finish(*run);
        VERIFY_STATUS(engine.run({"engine", "start"}), 0);
        QCOMPARE(remains.afterWaiting(), QStringList{});
        if (victim == "cli")
            VERIFY_SAYS(engine.run({"audit", "list", "--json"}), cause.toUtf8());
        else if (victim == "daemon" || !livesOn)
            VERIFY_SAYS(outcome, cause.toUtf8());

        for (const QJsonObject& approval : waiting)
            VERIFY_STATUS(engine.run({"approve", approval["id"].toString()}), 125);
        if (stage == "writing") {
            QCOMPARE(readFile(engine.workspace("data")), engine.runProgram("seq", {"20000"}).out);
            VERIFY_STATUS(engine.run({"undo", "shop"}), 0);
        }
        QCOMPARE(engine.runProgram("ls", {"-A"}).out, ".git\nCLAUDE.md\nREADME.md\n");
        stakes.verifyTheNextRunWorks(victim == "qemu" || stage == "booting" ? "microvm"
                                                                            : quickTier());
    }

    void sandboxesOutliveLibvirtsDaemon_data()
    {
        QTest::addColumn<int>("number");
        QTest::newRow("restarted") << SIGTERM;
        QTest::newRow("killed") << SIGKILL;
    }

    void sandboxesOutliveLibvirtsDaemon()
    {
        QFETCH(int, number);
        Stakes stakes;
        const TestEngine& engine = stakes.engine;
        const OrdinarySession session{stakes.engine};
        const auto run = stakes.start("shop", scriptFor("asking"));
        QVERIFY(reach(stakes, *run, "asking"));
        const Remains remains{engine, "shop"};
        killOwn(session.idOf("libvirtd"), number);

        QCOMPARE(engine.shell("shop", "cat README.md").out, "# Shop\n");
        for (const char* command : {"pause", "resume", "stop"})
            VERIFY_STATUS(engine.run({command, "shop"}), 0);
        finish(*run);
        QCOMPARE(remains.afterWaiting(), QStringList{});
        stakes.verifyTheNextRunWorks();
    }
};

QTEST_GUILESS_MAIN(StagesTest)
#include "StagesTest.moc"
