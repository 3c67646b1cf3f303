// The limits that only a running engine and its guests can reach.

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/client/Client.h"
#include "tests/e2e/Checks.h"
#include "tests/e2e/Machines.h"
#include "tests/e2e/OnTerminal.h"

#include <QDir>
#include <QJsonDocument>
#include <QLocalServer>
#include <QTcpServer>

using namespace cordon::test;

namespace {

QByteArray toolCall(int id, const QString& tool, const QJsonObject& arguments)
{
    const QJsonObject params{{"name", tool}, {"arguments", arguments}};
    const QJsonObject call{
        {"jsonrpc", "2.0"}, {"id", id}, {"method", "tools/call"}, {"params", params}};
    return QJsonDocument{call}.toJson(QJsonDocument::Compact) + '\n';
}

cordon::Client clientOf(const TestEngine& engine)
{
    const QString socket = engine.list({"engine", "status"}).value(0)["socket"].toString();
    return cordon::Client{cordon::connectUnix(socket.toStdString())};
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;

private slots:
    void initTestCase()
    {
        if (!containersRunHere())
            QSKIP("The container tier cannot run here");
        const QString policy =
            m_engine.policy("[[mcp.server]]\nname = 'echo'\ncommand = ['/usr/bin/cat']");
        VERIFY_STATUS(m_engine.startSandbox("box", {"--tier", "container", "--policy", policy}), 0);
    }

    void publishedPortsAreBounded()
    {
        for (int count = 0; count < 32; ++count)
            QVERIFY(publishAPort(m_engine, "box") != 0);
        VERIFY_SAYS(m_engine.run({"port", "box", "0:3000"}), "at most 32 ports");
    }

    void grantedMountsAreBounded()
    {
        const auto grant = [this](int number) {
            const QString folder = m_engine.path(QString{"data/%1"}.arg(number));
            QDir{}.mkpath(folder);
            return m_engine.run({"mount", "add", "box", folder + QString{":/data%1"}.arg(number)});
        };
        for (int number = 1; number <= 32; ++number)
            VERIFY_STATUS(grant(number), 0);
        VERIFY_SAYS(grant(33), "at most 32 granted mounts");
    }

    void aRepositorysGrantIsBounded()
    {
        const auto grant = [this](const QString& time) {
            return m_engine.run(
                {"secret", "grant", "git.test/a/b", "--sandbox", "box", "--for", time});
        };
        VERIFY_STATUS(grant("30d"), 0);
        VERIFY_SAYS(grant("721h"), "to 30 days");
    }

    void aRequestToAServerOnTheHostIsBounded()
    {
        const auto post = [this](int bytes) {
            return m_engine.shell("box", QString{"head -c %1 /dev/zero | curl -s --data-binary @- "
                                                 "http://echo.mcp.cordon.internal/mcp"}
                                             .arg(bytes));
        };
        VERIFY_SAYS(post(1 << 20), "could not read the MCP request");
        VERIFY_SAYS(post((1 << 20) + 1), "at most 1 MiB");
    }

    void anMcpClientIsBounded()
    {
        QByteArray lines =
            toolCall(10, "run_command", {{"command", "true"}, {"timeout_seconds", 3601}});
        for (int id = 1; id <= 9; ++id)
            lines += toolCall(id, "create_sandbox", {{"sandbox", QString{"s%1"}.arg(id)}});
        const Outcome served = m_engine.run({"mcp", "--tier", "container"}, lines);
        VERIFY_SAYS(served, "from 1 to 3600");
        VERIFY_SAYS(served, "at most 8 sandboxes");
        QCOMPARE(served.out.count("It runs"), 8);
    }

    void aBenchmarksRoundsAreBounded()
    {
        try {
            clientOf(m_engine).call("engine.bench", {{"rounds", 101}});
            QFAIL("It ran.");
        } catch (const cordon::Error& refusal) {
            QCOMPARE(QString{refusal.what()}, "rounds must be from 1 to 100");
        }
    }

    void aSummaryOfAccessSaysThatThereAreMoreHosts()
    {
        QStringList hosts;
        for (int number = 0; number <= 500; ++number)
            hosts << QString{"'h%1.test'"}.arg(number);
        const QString policy = m_engine.policy("network.allow = [" + hosts.join(',') + ']');
        const cordon::Json access = clientOf(m_engine).call(
            "sandbox.access", {{"workspace", m_engine.workspace().toStdString()},
                               {"command", cordon::Json::array({"true"})},
                               {"policy", policy.toStdString()}});
        QCOMPARE(access.at("hosts").size(), 500U);
        QVERIFY(access.at("more_hosts") == true);
    }

    void aCommandLineIsCutInTheLog()
    {
        VERIFY_STATUS(m_engine.shell("box", "/bin/echo $(seq 300); /bin/echo $(printf %05000d 0)"),
                      0);
        QList<QStringList> lines;
        QVERIFY(waitUntil(
            [&] {
                lines.clear();
                for (const QJsonObject& event : m_engine.events("box", "process.exec")) {
                    const QStringList words =
                        event["input_params"]["argv"].toVariant().toStringList();
                    if (words.value(0) == "/bin/echo")
                        lines << words;
                }
                return lines.size() == 2;
            },
            30'000));
        QCOMPARE(lines[0].size(), 256);
        const qsizetype bytes = lines[1].join("").size();
        QVERIFY2(bytes > 4000 && bytes <= 4096, QByteArray::number(bytes));
    }

    void anIsolationsReasonIsCut()
    {
        VERIFY_STATUS(m_engine.startSandbox("suspect", {"--tier", "container"}), 0);
        VERIFY_STATUS(m_engine.run({"isolate", "suspect", "--reason", QString(1001, 'x')}), 0);
        const QJsonObject event = m_engine.events("suspect", "sandbox.isolate").value(0);
        QCOMPARE(event["result"]["output"].toString(), QString(1000, 'x'));
    }

    void aRecipesInputIsBounded()
    {
        writeFile(m_engine.workspace("large"), "");
        QVERIFY(QFile::resize(m_engine.workspace("large"), (64 << 20) + 1));
        const QString policy = m_engine.policy("[image]\nsetup = ['true']\ninputs = ['large']");
        VERIFY_SAYS(m_engine.run({"run", "--policy", policy, "--", "true"}),
                    "larger than 67108864 bytes");
    }

    void thePoolAndTheCapacityAreBounded()
    {
        const TestEngine engine;
        setUpMachines(engine, "pool.size = 17");
        VERIFY_SAYS(engine.run({"run", "--", "true"}), "must be from 0 to 16");
        setUpMachines(engine, "capacity.sandboxes = 10001");
        VERIFY_SAYS(engine.run({"run", "--", "true"}), "must be from 0 to 10000");
    }

    void aDropOfManyFilesIsPasted()
    {
        QStringList files;
        for (int number = 1; number <= 17; ++number) {
            files << m_engine.path(QString{"drop/%1"}.arg(number));
            writeFile(files.last(), "");
        }
        OnTerminal terminal{m_engine, {"exec", "box", "--", "sh", "-c", "echo ready; exec cat"}};
        QVERIFY2(terminal.shows("ready"), terminal.screen);
        const QByteArray question = "give the sandbox a copy of";
        terminal.type(files.join(' ').toUtf8());
        QVERIFY2(terminal.shows("drop/17") && !terminal.screen.contains(question), terminal.screen);
        terminal.type(files.first(16).join(' ').toUtf8());
        QVERIFY2(terminal.shows(question), terminal.screen);
        terminal.type("\x03");
        terminal.status();
    }

    void aTypedValueIsBounded()
    {
        for (const auto& [bytes, words] :
             {std::pair{4095, "TYPED is set"}, {4096, "pipe the value in"}}) {
            OnTerminal terminal{m_engine, {"secret", "set", "TYPED"}};
            QVERIFY2(terminal.shows("not shown"), terminal.screen);
            terminal.type(QByteArray(bytes - 1, 'x') + '\n');
            QVERIFY2(terminal.shows(words), terminal.screen);
            QCOMPARE(terminal.status() == 0, bytes < 4096);
        }
    }

    void requestsInTheEngineAreBounded()
    {
        // The server never greets, so each fetch stays open.
        QTcpServer silent;
        silent.setMaxPendingConnections(64);
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        TestEngine engine;
        QLocalServer agent;
        agent.setMaxPendingConnections(64);
        QVERIFY(agent.listen(engine.path("agent")));
        engine.environment().insert("SSH_AUTH_SOCK", engine.path("agent"));
        VERIFY_STATUS(engine.runProgram("git", {"remote", "add", "far", "git@git.test:acme/shop"}),
                      0);
        const QString policy =
            engine.policy(QString{"ssh.hosts = ['git.test']\nnetwork.allow = ['git.test:22']\n"
                                  "network.routes.'git.test:22' = '127.0.0.1:%1'"}
                              .arg(silent.serverPort()));
        VERIFY_STATUS(engine.startSandbox("box", {"--tier", "container", "--policy", policy}), 0);

        const auto fetches =
            engine.startShell("box", "for n in $(seq 32); do git ls-remote far & done; wait");
        int connections = 0;
        QVERIFY2(waitUntil(
                     [&] {
                         while (silent.nextPendingConnection() != nullptr)
                             ++connections;
                         return connections == 32;
                     },
                     25'000),
                 fetches->readAllStandardError());
        VERIFY_SAYS(engine.shell("box", "git ls-remote far"), "too many requests");
        VERIFY_STATUS(engine.run({"stop", "box"}), 0);
        finish(*fetches);
    }

    void onlyTheLatestOutputIsReplayed()
    {
        VERIFY_STATUS(m_engine.run({"run", "--detach", "--name", "talker", "--tier", "container",
                                    "--", "sh", "-c", "seq 100000; echo over; exec sleep 999"}),
                      0);
        // Once the first has seen the end, the second gets only what is replayed.
        const auto first = m_engine.start({"attach", "talker"});
        QVERIFY(awaitOutput(*first, "over"));
        const auto second = m_engine.start({"attach", "talker"});
        QVERIFY(awaitOutput(*second, "over"));
        const qsizetype bytes = second->readAllStandardOutput().size();
        QVERIFY2(bytes > 128 << 10 && bytes <= 256 << 10, QByteArray::number(bytes));
        VERIFY_STATUS(m_engine.run({"stop", "talker"}), 0);
        finish(*first);
        finish(*second);
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "LimitsTest.moc"
