// The log keeps every record when its disk is full, a guest floods it, or the daemon is killed.

#include "engine/base/Json.h"
#include "tests/e2e/Checks.h"
#include "tests/e2e/Daemon.h"
#include "tests/e2e/SmallDisk.h"
#include "tests/support/TestServer.h"

#include <QRandomGenerator>
#include <QTcpSocket>

#include <thread>

using namespace cordon::test;
using namespace std::chrono_literals;

namespace {

const QString deployRule = "[[action]]\nname = 'deploy'\nhost = 'ci.test'\nmethods = ['POST']\n";

/// Says yes to whatever the engine asks, whenever there is an engine.
class Approver {
public:
    explicit Approver(const QString& socket)
        : m_thread{[this, path = socket.toStdString()](const std::stop_token& stop) {
              for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms))
                  answerAll(path);
          }}
    {
    }

    /// Returns as the next yes is being sent, or after a while.
    void awaitYes() const
    {
        const int before = m_answers;
        for (const QDeadlineTimer late{2s}; m_answers == before && !late.hasExpired();)
            std::this_thread::sleep_for(100us);
    }

private:
    void answerAll(const std::string& socket)
    try {
        cordon::Client client{cordon::connectUnix(socket)};
        const cordon::Json listed = client.call("approval.list");
        for (const cordon::Json& approval : listed.at("approvals")) {
            ++m_answers;
            client.call("approval.approve", {{"id", approval.at("id")}});
        }
    } catch (const std::exception&) {
        return; // The engine was killed, and the next one asks again.
    }

    std::atomic<int> m_answers = 0;
    std::jthread m_thread;
};

/// A whole log, to hold against what was seen outside it.
class Ledger {
public:
    explicit Ledger(const TestEngine& engine)
    {
        for (const QJsonObject& event : engine.list({"audit", "list"})) {
            const QString action = event["action"].toString();
            const QString name = event["resource"]["name"].toString();
            m_byAction[action].append(event);
            m_byName.insert(action + ' ' + name.section('/', -1), event);
            if (action.startsWith("approval."))
                m_byTrace.insert(action + event["trace_id"].toString(), event);
        }
    }

    [[nodiscard]] QList<QJsonObject> all(const QString& action) const { return m_byAction[action]; }
    /// By the last part of the resource's name.
    [[nodiscard]] QList<QJsonObject> of(const QString& action, const QString& name) const
    {
        return m_byName.values(action + ' ' + name);
    }
    [[nodiscard]] qsizetype sharingTrace(const QString& action, const QJsonObject& event) const
    {
        return m_byTrace.count(action + event["trace_id"].toString());
    }
    /// Whether one yes came before it, and it names that.
    [[nodiscard]] bool wasApproved(const QJsonObject& effect) const
    {
        const auto yes = m_byTrace.values("approval.approve" + effect["trace_id"].toString());
        return yes.size() == 1 && yes[0]["seq"].toInt() < effect["seq"].toInt()
               && effect["approval_status"] == "approved";
    }
    [[nodiscard]] bool hasOneApproved(const QString& action, const QString& name) const
    {
        return of(action, name).size() == 1 && wasApproved(of(action, name).first());
    }

private:
    QHash<QString, QList<QJsonObject>> m_byAction;
    QMultiHash<QString, QJsonObject> m_byName;
    QMultiHash<QString, QJsonObject> m_byTrace;
};

/// Guests that write, connect and get approvals, and short runs beside them, until it is stopped.
struct Workload {
    explicit Workload(const QStringList& tiers)
    {
        const QString policy = engine.policy("[network]\nallow = ['ci.test']\n[network.routes]\n"
                                             + asked.route("asked.test") + '\n'
                                             + ci.route("ci.test") + '\n' + deployRule);
        const QString script = R"(
            repeat() { for ((i = 0; ; ++i)); do eval "$1"; [[ ! -e stop ]] || break; sleep $2; done; }
            repeat 'echo x > out/file-$0-$i' 0.05 &
            repeat 'echo x > out/AGENTS-$0-$i.md' 1.3 &
            repeat 'curl -s asked.test/get-$0-$i' 0.2 &
            repeat 'curl -s -d x ci.test/deploy-$0-$i' 0.2 &
            wait)";
        QDir{}.mkpath(engine.workspace("out"));
        for (int count = 0; const QString& tier : tiers) {
            const QString name = "load" + QString::number(++count);
            VERIFY_STATUS(engine.run({"run", "--detach", "--name", name, "--tier", tier, "--policy",
                                      policy, "--", "bash", "-c", script, name}),
                          0);
        }
    }

    void keepAShortRunGoing()
    {
        if (shortRun && shortRun->state() != QProcess::NotRunning)
            return;
        const QString name = "short" + QString::number(++shortRuns);
        shortRun = engine.start({"run", "--name", name, "--tier", quickTier(), "--", "bash", "-c",
                                 "echo x > out/file-" + name});
    }

    [[nodiscard]] QStringList files(const QString& pattern) const
    {
        return QDir{engine.workspace("out")}.entryList({pattern}, QDir::Files);
    }

    TestServer asked;
    TestServer ci;
    TestEngine engine;
    std::unique_ptr<QProcess> shortRun;
    int shortRuns = 0;
};

} // namespace

class DurabilityTest : public QObject {
    Q_OBJECT

    static void verifyEffectsAreOnRecord(const Workload& load, const Ledger& log)
    {
        for (const QString& file : load.files("file-*"))
            QVERIFY2(log.of("file.write", file).size() == 1, qPrintable(file));
        for (const QString& file : load.files("AGENTS-*"))
            QVERIFY2(log.hasOneApproved("file.write", file), qPrintable(file));
        QCOMPARE(log.all("file.write").size(), load.files("*").size());
        for (const QByteArray& request : load.ci.requests())
            QVERIFY2(log.hasOneApproved("custom.deploy", request.split('/').last()), request);
        QCOMPARE(log.all("custom.deploy").size(), load.ci.requests().size());

        // Each of these connections had a prompt to itself.
        QSet<QString> approvals;
        for (const QJsonObject& connection : log.of("network.connect", "asked.test:80")) {
            QVERIFY(connection["result"]["status"] != "success" || log.wasApproved(connection));
            if (connection["result"]["status"] == "success")
                approvals.insert(connection["trace_id"].toString());
        }
        QVERIFY(approvals.size() >= load.asked.requests().size());
        QVERIFY(log.of("approval.approve", "asked.test:80").size() >= load.asked.connections());
        for (const QByteArray& request : load.asked.requests())
            QVERIFY2(log.of("http.request", request.split('/').last()).size() == 1, request);
    }

    static void verifyEachStoryIsWhole(const Workload& load, const Ledger& log)
    {
        for (const QJsonObject& request : log.all("approval.request")) {
            const qsizetype approved = log.sharingTrace("approval.approve", request);
            const qsizetype expired = log.sharingTrace("approval.expire", request);
            QVERIFY(approved <= 1 && expired <= 1 && approved + expired > 0);
        }
        for (const QJsonObject& created : log.all("sandbox.create")) {
            const QString name = created["resource"]["name"].toString();
            const auto count = [&](const char* action) { return log.of(action, name).size(); };
            QVERIFY2(count("sandbox.stop") + count("sandbox.fail") == 1, qPrintable(name));
            QVERIFY2(count("sandbox.remove") == 1 && count("sandbox.start") <= 1, qPrintable(name));
        }
        for (const QString& file : load.files("file-short*"))
            QVERIFY2(log.of("sandbox.start", file.mid(5)).size() == 1, qPrintable(file));
    }

private slots:
    void onAFullDiskGatedActionsWaitAndThenGoOn()
    {
        if (!containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        const TestServer server;
        const SmallDisk disk;
        const QString data = disk.folder.path();
        if (!disk.mounted)
            QSKIP("This user cannot mount a small disk.");
        TestEngine engine;
        QVERIFY(QFile::link(data, engine.home() + "/data"));
        const QString policy =
            engine.policy("[network]\nallow = ['api.test', 'ci.test']\n[network.routes]\n"
                          + server.route("api.test") + '\n' + server.route("ci.test") + '\n'
                          + server.route("asked.test") + '\n' + deployRule);
        const QStringList options{"--tier", "container", "--policy", policy};
        VERIFY_STATUS(engine.startSandbox("shop", options), 0);
        VERIFY_STATUS(engine.startSandbox("spare", options), 0);
        QDir{}.mkpath(engine.path("granted"));
        VERIFY_STATUS(engine.run({"mount", "add", "shop", engine.path("granted") + ":/data:rw"}),
                      0);
        const quint16 port = publishAPort(engine, "shop");
        const auto agent = engine.startShell("shop", R"(
            curl -s asked.test/asked & curl -s -d x ci.test/deploy & echo x > AGENTS.md; read
            echo x > plain & echo x > /data/granted & curl -s api.test/allowed &
            sleep 0.3; echo tried; wait)");
        QVERIFY(waitUntil([&] { return engine.list({"approvals"}).size() == 3; }));
        QCOMPARE(engine.events("shop", "approval.request").size(), 3);
        cordon::Client watcher = clientOf(engine);
        std::vector<bool> writable;
        watcher.onNotification([&](const std::string& method, const cordon::Json& params) {
            if (method == "audit.writable")
                writable.push_back(params.at("writable"));
        });
        watcher.call("events.subscribe", {{"topics", {"audit"}}});

        VERIFY_SAYS(engine.runProgram("cp", {"/dev/zero", data + "/filler"}), "No space left");
        const auto late = engine.startShell("spare", "echo x > spare");
        QVERIFY(awaitErrors(*late, "the audit log cannot be written"));
        QVERIFY(awaitErrors(*agent, "the audit log cannot be written"));
        std::vector<std::unique_ptr<QProcess>> answers;
        for (const QJsonObject& approval : engine.list({"approvals"})) {
            answers.push_back(engine.start({"approve", approval["id"].toString()}));
            QVERIFY(awaitErrors(*answers.back(), "your answer waits"));
        }
        QTcpSocket visitor;
        visitor.connectToHost(QHostAddress::LocalHost, port);
        agent->write("\n");
        QVERIFY(awaitOutput(*agent, "tried"));
        VERIFY_SAYS(engine.run({"engine", "status"}), "the audit log cannot be written");
        VERIFY_SAYS(engine.run({"doctor"}), "failed   audit");
        VERIFY_SAYS(engine.run({"port", "shop", "0:3000"}), "the audit log cannot be written");
        for (const char* command : {"pause", "isolate", "stop", "rm"})
            VERIFY_STATUS(engine.run({command, "spare"}), 0);
        QVERIFY(server.requests().isEmpty());
        QCOMPARE(server.connections(), 1); // The action's, from before.
        QVERIFY(visitor.state() == QTcpSocket::ConnectedState);
        const QStringList files{engine.workspace("AGENTS.md"), engine.workspace("plain"),
                                engine.path("granted/granted")};
        QVERIFY(std::ranges::none_of(files, qOverload<const QString&>(QFileInfo::exists)));

        QVERIFY(QFile::remove(data + "/filler"));
        VERIFY_STATUS(finish(*agent), 0);
        for (const auto& answer : answers)
            VERIFY_STATUS(finish(*answer), 0);
        VERIFY_SAYS(finish(*late), "the sandbox was isolated");
        QCOMPARE(server.requests().size(), 3);
        const Ledger log{engine};
        for (const QString& file : files)
            QVERIFY(readFile(file) == "x\n"
                    && log.of("file.write", file.section('/', -1)).size() == 1);
        QVERIFY(log.hasOneApproved("file.write", "AGENTS.md"));
        QVERIFY(log.hasOneApproved("custom.deploy", "deploy"));
        QVERIFY(log.hasOneApproved("network.connect", "asked.test:80"));
        QVERIFY(log.all("sandbox.isolate").size() == 1 && log.all("port.connect").size() == 1);
        QVERIFY(!QFileInfo::exists(engine.workspace("spare")));
        watcher.call("engine.status");
        QCOMPARE(writable, (std::vector{false, true}));
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }

    /// Its own disk is on the full one, so QEMU stops it.
    void aMicroVmGoesOnAfterAFullDisk()
    {
        const TestServer server;
        const SmallDisk disk;
        const QString filler = disk.folder.filePath("filler");
        if (!disk.mounted)
            QSKIP("This user cannot mount a small disk.");
        TestEngine engine;
        QVERIFY(QFile::link(disk.folder.path(), engine.home() + "/data"));
        const QString policy = engine.policy("[network.routes]\n" + server.route("asked.test"));
        VERIFY_STATUS(engine.startSandbox("shop", {"--policy", policy}), 0);
        const auto agent = engine.startShell("shop", R"(
            curl -s asked.test/asked & read; echo x > plain &
            head -c 1M /dev/urandom > /tmp/own && sync /tmp/own && echo synced; wait)");
        const QString approval = engine.awaitApproval()["id"].toString();
        QCOMPARE(engine.events("shop", "approval.request").size(), 1);

        VERIFY_SAYS(engine.runProgram("cp", {"/dev/zero", filler}), "No space left");
        const auto late = engine.startShell("shop", "true");
        QVERIFY(awaitErrors(*agent, "the audit log cannot be written"));
        const auto answer = engine.start({"approve", approval});
        QVERIFY(awaitErrors(*answer, "your answer waits"));
        agent->write("\n");
        QTest::qWait(3000); // For the guest to reach its disk. Nothing tells when it has.
        QCOMPARE(server.connections(), 0);
        QVERIFY(!QFileInfo::exists(engine.workspace("plain")));

        QVERIFY(QFile::remove(filler));
        VERIFY_STATUS(finish(*answer), 0);
        VERIFY_SAYS(finish(*agent), "synced");
        VERIFY_STATUS(finish(*late), 0);
        QCOMPARE(server.requests().size(), 1);
        const Ledger log{engine};
        QVERIFY(log.hasOneApproved("network.connect", "asked.test:80"));
        QCOMPARE(log.of("file.write", "plain").size(), 1);
        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
    }

    void aFloodingGuestIsSlowedAndLosesNothing()
    {
        const TestEngine engine;
        writeFile(engine.home() + "/config/audit.toml",
                  "version = 1\n[flood]\nburst_events = 100\nevents_per_second = 1\n");
        const auto flood =
            engine.start({"run", "--name", "flood", "--tier", quickTier(), "--", "bash", "-c",
                          "mkdir out; for ((i = 0; ; ++i)); do : > out/$i; done"});
        QVERIFY(awaitErrors(*flood, "so it is slowed"));
        VERIFY_STATUS(
            engine.run({"run", "--name", "calm", "--tier", quickTier(), "--", "touch", "x"}), 0);
        QCOMPARE(engine.events("calm", "file.write").size(), 1);
        VERIFY_STATUS(engine.run({"pause", "flood"}), 0);
        // The burst, the report that passed it, and the warden's backlog.
        QVERIFY(QDir{engine.workspace("out")}.count() < 4500);
        VERIFY_STATUS(engine.run({"stop", "flood"}), 0);
        finish(*flood);
        const Ledger log{engine};
        QCOMPARE(log.all("file.write").size() - 1,
                 QDir{engine.workspace("out")}.entryList(QDir::Files).size());
        QCOMPARE(log.all("sandbox.slow").size(), 1);
    }

    /// tests/soak runs this at length.
    void killingTheDaemonLosesAndDoublesNothing()
    {
        const int kills = qEnvironmentVariable("CORDON_KILLS", "4").toInt();
        QRandomGenerator random{qEnvironmentVariable("CORDON_KILL_SEED", "1").toUInt()};
        Workload load{qEnvironmentVariable("CORDON_KILL_TIERS", quickTier()).split(' ')};
        const TestEngine& engine = load.engine;
        const Approver approver{statusOf(engine)["socket"].toString()};
        for (int count = 0; count < kills; ++count) {
            const int daemon = statusOf(engine)["pid"].toInt();
            load.keepAShortRunGoing();
            if (count % 4 == 3) {
                VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
                const auto starting = engine.startProgram(TestEngine::program("cordond"), {});
                std::this_thread::sleep_for(random.bounded(150'000) * 1us);
                starting->kill();
                finish(*starting);
            } else if (count % 4 == 1) {
                approver.awaitYes();
                std::this_thread::sleep_for(random.bounded(15'000) * 1us);
                killOwn(daemon);
            } else {
                std::this_thread::sleep_for(random.bounded(count % 8 == 2 ? 1'800'000 : 400'000)
                                            * 1us);
                killOwn(daemon);
            }
            VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
        }
        writeFile(engine.workspace("stop"), "");
        finish(*load.shortRun);
        QVERIFY(waitUntil([&] { return engine.list({"ls"}).isEmpty(); }));

        VERIFY_STATUS(engine.run({"audit", "verify"}), 0);
        const Ledger log{engine};
        qInfo("%d kills; %lld files, %lld guarded files, %lld connections, %lld actions, %d short "
              "runs; %lld approvals, %lld expiries",
              kills, load.files("file-*").size(), load.files("AGENTS-*").size(),
              load.asked.requests().size(), load.ci.requests().size(), load.shortRuns,
              log.all("approval.approve").size(), log.all("approval.expire").size());
        QVERIFY(!load.files("AGENTS-*").isEmpty() && !load.asked.requests().isEmpty()
                && !load.ci.requests().isEmpty());
        verifyEffectsAreOnRecord(load, log);
        verifyEachStoryIsWhole(load, log);
    }
};

QTEST_GUILESS_MAIN(DurabilityTest)
#include "DurabilityTest.moc"
