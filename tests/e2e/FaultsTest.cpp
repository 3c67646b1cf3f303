// The engine is killed under a real guest, alone or with another process. Only processes of this
// test's own engine are touched.

#include "tests/e2e/Checks.h"
#include "tests/e2e/Daemon.h"
#include "tests/e2e/Remains.h"
#include "tests/support/TestServer.h"

using namespace cordon::test;

class FaultsTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;

    void killDaemon() { killOwn(statusOf(m_engine)["pid"].toInt()); }

    QString lastWords(const QString& sandbox)
    {
        QString words;
        for (const QJsonObject& event : m_engine.events(sandbox))
            words += event["action"].toString() + ' ' + event["result"]["output"].toString() + '\n';
        return words;
    }

private slots:
    void cleanup() { VERIFY_STATUS(m_engine.run({"audit", "verify"}), 0); }

    void killingTheDaemonClosesTheGatesUntilItIsBack()
    {
        const TestServer server;
        const QString policy = m_engine.policy(
            "[network]\nallow = ['api.test']\ndeny = ['denied.test']\n[network.routes]\n"
            + server.route("api.test"));
        // The agent says "tried" once both its connection and its write are under way.
        const auto run =
            m_engine.start({"run", "--name", "orphan", "--policy", policy, "--", "bash", "-c",
                            "echo ready; read; exec 3<>/dev/tcp/api.test/80; printf 'GET / "
                            "HTTP/1.0\\r\\n\\r\\n' >&3; "
                            "cat README.md; (echo x > late.txt) & sleep 2; echo tried; wait; cat "
                            "<&3; curl -s denied.test"});
        QVERIFY(awaitOutput(*run, "ready"));
        killDaemon();
        run->write("\n");
        QVERIFY(awaitOutput(*run, "# Shop\ntried"));
        QCOMPARE(server.connections(), 0);
        QVERIFY(!QFileInfo::exists(m_engine.workspace("late.txt")));

        VERIFY_STATUS(m_engine.run({"engine", "start"}), 0);
        const Outcome outcome = finish(*run);
        VERIFY_STATUS(outcome, 0);
        for (const char* words : {"hello from the host", "Cordon refused", "cordon engine start"})
            VERIFY_SAYS(outcome, words);
        QCOMPARE(readFile(m_engine.workspace("late.txt")), "x\n");
        QCOMPARE(m_engine.events("orphan", "file.write").size(), 1);
    }

    void aHeldConnectionIsAskedAfreshByTheNextDaemon()
    {
        const TestServer server;
        const auto run =
            m_engine.start({"run", "--name", "held", "--policy",
                            m_engine.policy("[network.routes]\n" + server.route("asked.test")),
                            "--", "curl", "-s", "asked.test"});
        const QString first = m_engine.awaitApproval()["id"].toString();
        QTRY_COMPARE(m_engine.events("held", "approval.request").size(), 1);
        killDaemon();
        const QString second = m_engine.awaitApproval()["id"].toString();
        VERIFY_STATUS(m_engine.run({"approve", first}), 125);
        QCOMPARE(server.connections(), 0);
        VERIFY_STATUS(m_engine.run({"approve", second}), 0);
        QCOMPARE(finish(*run).out, "hello from the host\n");
        const auto expired = m_engine.events("held", "approval.expire");
        QCOMPARE(expired.size(), 1);
        QCOMPARE(expired.first()["input_params"].toObject()["id"].toString(), first);
    }

    void nothingIsLeftOverAndTheLogSaysWhy_data()
    {
        QTest::addColumn<QString>("tier");
        QTest::addColumn<QString>("victim");
        QTest::addColumn<bool>("daemonToo");
        QTest::addColumn<QString>("logged");
        const char* abandoned = "sandbox.stop the terminal or program that started it went away";
        QTest::newRow("cli-without-daemon") << "microvm" << "cli" << true << abandoned;
        QTest::newRow("warden-without-daemon")
            << "microvm" << "warden" << true << "sandbox.fail the warden ended";
        QTest::newRow("container-cli") << "container" << "cli" << false << abandoned;
        QTest::newRow("container-warden")
            << "container" << "warden" << false << "sandbox.fail the warden ended";
    }

    void nothingIsLeftOverAndTheLogSaysWhy()
    {
        QFETCH(QString, tier);
        QFETCH(QString, victim);
        QFETCH(bool, daemonToo);
        QFETCH(QString, logged);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        const QString name = QTest::currentDataTag();
        const QByteArray filesBefore = m_engine.runProgram("find", {}).out;
        const auto run = m_engine.start(
            {"run", "--name", name, "--tier", tier, "--", "sh", "-c", "echo ready; sleep 1000"});
        QVERIFY(awaitOutput(*run, "ready"));
        const Remains remains{m_engine, name};
        QVERIFY(remains.all().size() >= 4);

        if (daemonToo)
            killDaemon();
        killOwn(victim == "cli" ? static_cast<int>(run->processId()) : remains.warden());
        const Outcome outcome = finish(*run);
        if (victim != "cli") {
            VERIFY_STATUS(outcome, 125);
            VERIFY_SAYS(outcome, logged.mid(13).toUtf8());
        }
        VERIFY_STATUS(m_engine.run({"engine", "start"}), 0);
        QCOMPARE(remains.afterWaiting(), QStringList{});
        QVERIFY(m_engine.list({"ls"}).isEmpty());
        QVERIFY2(lastWords(name).contains(logged), qPrintable(lastWords(name)));
        QCOMPARE(m_engine.runProgram("find", {}).out, filesBefore);
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "FaultsTest.moc"
