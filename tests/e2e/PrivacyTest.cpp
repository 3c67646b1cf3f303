// What the audit log must not hold, and its backup, with the real programs.

#include "tests/e2e/Checks.h"

using namespace cordon::test;

class PrivacyTest final : public QObject {
    Q_OBJECT
private slots:
    void aGuestsCommandLinesAreRedacted()
    {
        TestEngine engine;
        const QString token = "ghp_" + QString{36, 'k'};
        VERIFY_STATUS(engine.run({"secret", "set", "DB"}, "quince-jam"), 0);
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        writeFile(engine.home() + "/config/audit.toml",
                  "[[redact.pattern]]\nname = 'customer'\nregex = 'CUST-\\d+'\n");
        const QString script =
            "/bin/echo \"$PLAIN\" " + token
            + " --password hunter2 ada@example.com"
              " > CUST-42; curl -su bob:swordfish http://shop.test/ -H x:quince-jam";

        // This starts the engine, which has yet to read the secret.
        engine.run({"run", "--name", "shop", "--on-ask", "deny", "--env", "PLAIN=quince-jam", "--",
                    "sh", "-c", script});

        const QByteArray log = engine.run({"audit", "list", "--json"}).out;
        const QByteArray own = readFile(engine.home() + "/data/engine.log");
        for (const char* hidden : {"quince", "ghp_", "hunter", "ada@", "CUST-", "swordfish"})
            QVERIFY2(!log.contains(hidden) && !own.contains(hidden), hidden);
        QVERIFY2(log.contains(
                     "[\"/bin/echo\",\"[redacted:DB]\",\"[redacted:github-token]\",\"--password\""),
                 log);
        QVERIFY2(log.contains("\"-su\",\"bob:[redacted:credential]\""), log);
        // A connection names its process, after curl has blanked its own password.
        QVERIFY2(log.contains(" http://shop.test/ -H x:[redacted:DB]\",\"proxy\""), log);
        VERIFY_STATUS(engine.run({"undo", "shop"}), 0);
        QVERIFY(!QFileInfo::exists(engine.workspace("CUST-42")));
    }

    void erasesAndRestoresWhileAnAgentRuns()
    {
        if (!containersRunHere())
            QSKIP("the container tier cannot run here");
        TestEngine engine;
        const QString backup = engine.path("backup");
        const auto holds = [&](const char* word) {
            return engine.run({"audit", "list"}).out.contains(word);
        };
        VERIFY_STATUS(engine.startSandbox("shop", {"--tier", "container"}), 0);
        // Two commands, since each write's event holds the command line.
        VERIFY_STATUS(engine.shell("shop", "echo > byron"), 0);
        VERIFY_STATUS(engine.shell("shop", "echo > kept"), 0);
        QVERIFY(waitUntil([&] { return holds("/byron") && holds("/kept"); }));
        VERIFY_SAYS(engine.run({"audit", "backup", "--output", backup}), "holds the log's keys");

        VERIFY_SAYS(engine.run({"audit", "erase", "--pattern", "byron"}), "add --yes");
        QVERIFY(holds("byron"));
        VERIFY_STATUS(engine.run({"audit", "erase", "--pattern", "byron", "--yes"}), 0);
        QVERIFY(!holds("byron"));

        VERIFY_SAYS(engine.run({"audit", "restore", backup}), "audit-before-restore-");
        QVERIFY(!holds("byron") && holds("/kept") && holds("audit.restore"));
        VERIFY_STATUS(engine.shell("shop", "echo > after"), 0);
        QVERIFY(waitUntil([&] { return holds("/after"); }));
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }

    void restoresALogThatStopsTheEngineOrIsGone()
    {
        TestEngine engine;
        const QString backup = engine.path("backup");
        const QString leftover = engine.home() + "/data/restore-in-progress/audit/key";
        writeFile(leftover, "");
        VERIFY_STATUS(engine.run({"audit", "backup", "--output", backup}), 0);
        QVERIFY(!QFileInfo::exists(leftover));
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        writeFile(engine.home() + "/data/audit/log.db", QByteArray(8192, 'x'));
        VERIFY_SAYS(engine.run({"audit", "list"}), "cannot start");

        VERIFY_SAYS(engine.run({"audit", "restore", engine.workspace("README.md")}),
                    "nothing was restored");
        VERIFY_SAYS(engine.run({"audit", "restore", backup}), "the old log cannot tell");
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);

        const TestEngine other;
        VERIFY_STATUS(other.run({"audit", "restore", backup}), 0);
        QCOMPARE(other.list({"audit", "verify"}).at(0)["signer"],
                 engine.list({"audit", "verify"}).at(0)["signer"]);
    }
};

QTEST_GUILESS_MAIN(PrivacyTest)
#include "PrivacyTest.moc"
