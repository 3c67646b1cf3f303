// Each real agent, in a microVM, against the scripted model on its maker's own host name. These
// are slow, so only tests/agents asks for them.

#include "tests/e2e/Checks.h"
#include "tests/support/NpmRegistry.h"
#include "tests/support/ScriptedModel.h"

#include <QDirIterator>
#include <QJsonDocument>

using namespace cordon::test;

class AgentRunsTest : public QObject {
    Q_OBJECT
private slots:
    void worksWithAPlaceholderAndAsksNothing_data()
    {
        QTest::addColumn<QString>("kept");
        QTest::newRow("claude") << "/.claude/projects/";
        QTest::newRow("codex") << "/.codex/sessions/";
        QTest::newRow("gemini") << "/chats/";
        QTest::newRow("copilot") << "/.copilot/session-state/";
        QTest::newRow("opencode") << "";
    }

    void worksWithAPlaceholderAndAsksNothing()
    {
        QFETCH(QString, kept);
        const QString agent = QTest::currentDataTag();
        if (!ScriptedModel::isAskedFor(agent))
            QSKIP("tests/agents runs this.");
        TestEngine engine;
        const NpmRegistry registry{"npm.corp.test"};
        writeFile(engine.path("user/.npmrc"), "registry=" + registry.url().toUtf8() + '\n');
        ScriptedModel::storeKey(engine, agent);
        // Some agents keep their key from the commands that they run, so look at every process.
        writeFile(engine.workspace("look.sh"),
                  "cat /proc/[0-9]*/environ > seen; echo $((6 * 7))\n");
        const ScriptedModel model{
            {"echo 'Open daily.' >> README.md && git commit -qam 'Add hours'", "sh look.sh"},
            "The task is done."};
        // Offline, whatever has no route is a violation, and no agent reaches its maker.
        const QString policy =
            engine.policy("profile = 'offline'\n[network]\n"
                          + WebServer::trustAndRoutes({&model.web(), &registry.web()}));

        const auto run =
            engine.start(QStringList{"run", "--name", "shop", "--policy", policy, "--tier",
                                     qEnvironmentVariable("CORDON_TEST_TIER", "microvm")}
                         + ScriptedModel::command(agent));
        run->closeWriteChannel();
        QVERIFY(waitUntil([&] { return run->state() == QProcess::NotRunning; }, 3 * patienceMs));
        const Outcome ended = finish(*run);
        const QByteArray story = ended.all() + '\n' + model.web().lines().join('\n');
        QVERIFY2(ended.status == 0 && ended.out.contains("The task is done."), story);
        QVERIFY2(model.results().value(1).output.contains("42"), story);
        QCOMPARE(engine.runProgram("git", {"log", "-1", "--format=%s"}).out, "Add hours\n");

        QVERIFY(model.web().received().contains(ScriptedModel::key(agent)));
        const QByteArray seen = readFile(engine.workspace("seen"));
        QVERIFY(seen.contains(ScriptedModel::keyName(agent).toUtf8() + '='));
        QVERIFY(!seen.contains(ScriptedModel::key(agent)));
        QVERIFY(std::ranges::all_of(model.web().requests(), &WebRequest::secure));
        for (const QJsonObject& event : engine.events("shop")) {
            QVERIFY2(event["violation"].isNull() && event["action"] != "approval.request",
                     QJsonDocument{event}.toJson());
        }

        QStringList files;
        for (QDirIterator next{engine.home() + "/data/homes", QDir::Files | QDir::Hidden,
                               QDirIterator::Subdirectories};
             next.hasNext();)
            files << next.next();
        QVERIFY2(files.join('\n').contains(kept), qPrintable(files.join('\n')));
    }
};

QTEST_GUILESS_MAIN(AgentRunsTest)
#include "AgentRunsTest.moc"
