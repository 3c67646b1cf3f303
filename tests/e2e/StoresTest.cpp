// What each release stored opens whole. stores/make says what a store holds.

#include "tests/e2e/Checks.h"
#include "tests/support/WebServer.h"

#include <QDir>
#include <QLockFile>
#include <QScopeGuard>

using namespace cordon::test;

class StoresTest : public QObject {
    Q_OBJECT

    const QString m_top = "/tmp/cordon-store";

    void verifyTheLog(const TestEngine& engine) const
    {
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
        VERIFY_STATUS(engine.run({"audit", "verify", m_top + "/export.jsonl"}), 0);
        QCOMPARE(engine.events("edit", "file.write").size(), 3);
        QCOMPARE(engine.events("asking", "approval.approve").size(), 1);
        VERIFY_SAYS(engine.run({"receipt", "edit"}), "edit");
    }

    void verifyTheChanges(const TestEngine& engine) const
    {
        VERIFY_SAYS(engine.run({"changes", "edit"}), "+edited");
        VERIFY_STATUS(engine.run({"undo", "edit"}), 0);
        QCOMPARE(readFile(m_top + "/shop/notes"), "original\n");
        QVERIFY(!QFileInfo::exists(m_top + "/shop/added"));
        VERIFY_STATUS(engine.run({"apply", "reviewed"}), 0);
        QCOMPARE(readFile(m_top + "/shop/proposal"), "proposed\n");
    }

    static void verifyTheSandbox(const TestEngine& engine)
    {
        VERIFY_STATUS(engine.run({"start", "kept"}), 0);
        QCOMPARE(engine.shell("kept", "cat /tmp/own").out, "second\n");
        VERIFY_STATUS(engine.run({"stop", "kept"}), 0);
        VERIFY_STATUS(engine.run({"snapshot", "restore", "kept", "first"}), 0);
        VERIFY_STATUS(engine.run({"start", "kept"}), 0);
        QCOMPARE(engine.shell("kept", "cat /tmp/own").out, "first\n");
    }

    /// The secret, the bound value, the trusted file and the rule all let this through.
    void verifyTheGrants(TestEngine& engine) const
    {
        const WebServer server{{"api.test"}};
        const QString policy =
            engine.policy("network.allow = ['api.test']\n[network.routes]\n"
                          + server.route("api.test", 80) + '\n' + server.route("trusted.test", 80));
        const QString script =
            ". ./.env; curl -sf trusted.test && "
            "curl -sf api.test -H \"X-Api-Key: $API_KEY\" -H \"X-Token: $TOKEN\"";
        VERIFY_STATUS(
            engine.run({"run", "--workspace", m_top + "/shop", "--tier", quickTier(), "--on-ask",
                        "deny", "--policy", policy, "--", "sh", "-c", script}),
            0);
        QCOMPARE(server.requests().last().header("x-api-key"), "dummy-stored-value");
        QCOMPARE(server.requests().last().header("x-token"), "dummy-2f8a61c09b7d4e35");
        VERIFY_SAYS(engine.run({"rule", "ls"}), "asked.test");
    }

private slots:
    void everyReleasesStoreOpensWhole_data()
    {
        QTest::addColumn<QString>("archive");
        for (const QFileInfo& archive : QDir{STORES}.entryInfoList({"*.tar.xz"}))
            QTest::newRow(qPrintable(archive.fileName())) << archive.filePath();
    }

    void everyReleasesStoreOpensWhole()
    {
        QFETCH(QString, archive);
        QLockFile turn{m_top + ".lock"};
        turn.setStaleLockTime(0);
        QVERIFY(turn.lock());
        QDir{m_top}.removeRecursively();
        QVERIFY(QDir{}.mkdir(m_top));
        const auto clear = qScopeGuard([this] { QDir{m_top}.removeRecursively(); });
        TestEngine engine;
        VERIFY_STATUS(engine.runProgram("tar", {"-xpf", archive, "--no-same-owner", "-C", m_top}),
                      0);
        QVERIFY(QFile::link(TestEngine::sharedCache(), m_top + "/cordon/cache"));
        QVERIFY(QDir{engine.home()}.removeRecursively());
        QVERIFY(QFile::link(m_top + "/cordon", engine.home()));
        engine.environment().insert("CORDON_HOME", m_top + "/cordon");

        verifyTheLog(engine);
        verifyTheChanges(engine);
        verifyTheSandbox(engine);
        verifyTheGrants(engine);
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
        VERIFY_STATUS(engine.run({"audit", "restore", m_top + "/backup"}), 0);
        verifyTheLog(engine);
    }
};

QTEST_GUILESS_MAIN(StoresTest)
#include "StoresTest.moc"
