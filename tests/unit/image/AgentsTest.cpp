#include "engine/agents/Agents.h"
#include "engine/agents/SetupMethods.h"
#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "tests/unit/image/Scratch.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

#include <sys/stat.h>

#include <future>

using namespace cordon;
namespace fs = std::filesystem;

namespace {

const AgentProfile toy{.name = "toy", .title = "Toy", .package = "toy", .program = "toy/native"};

/// An npm registry on loopback with the one package "toy", and a user who is set up for it.
class Registry {
public:
    explicit Registry(const Scratch& scratch) : m_folder{scratch.folder}
    {
        if (!m_server.listen(QHostAddress::LocalHost))
            throw std::runtime_error{"cannot listen"};
        m_url = "http://127.0.0.1:" + QString::number(m_server.serverPort());
        QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this] {
            QTcpSocket* socket = m_server.nextPendingConnection();
            QObject::connect(socket, &QTcpSocket::readyRead, socket, [=, this] { serve(*socket); });
        });
        writeFile(makePrivateFolder(home()) / ".npmrc",
                  "registry=" + m_url.toStdString() + "\nignore-scripts=false\n");
        qputenv("HOME", home().c_str());
    }

    /// Its install script would leave the file "ran" in the user's home.
    void publish(const QString& version)
    {
        const QJsonObject scripts{{"postinstall", "touch $HOME/ran"}};
        QJsonObject manifest{{"name", "toy"}, {"version", version}, {"scripts", scripts}};
        const Path package = makePrivateFolder(m_folder / "package");
        writeFile(package / "package.json", QJsonDocument{manifest}.toJson().toStdString());
        writeFile(package / "native", version.toStdString(), 0700);
        runChecked("pack", {.arguments = {"tar", "czf", "toy.tgz", "package"}, .folder = m_folder});

        manifest["dist"] = QJsonObject{{"tarball", m_url + "/toy.tgz"}};
        const QJsonObject listing{{"name", "toy"},
                                  {"dist-tags", QJsonObject{{"latest", version}}},
                                  {"versions", QJsonObject{{version, manifest}}}};
        m_files["/toy"] = QJsonDocument{listing}.toJson();
        m_files["/toy.tgz"] = QByteArray::fromStdString(readFile(m_folder / "toy.tgz"));
    }

    void withdraw() { m_files.clear(); }
    [[nodiscard]] Path home() const { return m_folder / "user"; }

    int requests = 0;

private:
    void serve(QTcpSocket& socket)
    {
        if (!socket.peek(socket.bytesAvailable()).contains("\r\n\r\n"))
            return;
        ++requests;
        const QByteArray body = m_files.value(socket.readAll().split(' ').value(1));
        socket.write(QByteArray{body.isEmpty() ? "HTTP/1.1 404 Not Found" : "HTTP/1.1 200 OK"}
                     + "\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size())
                     + "\r\n\r\n" + body);
        socket.disconnectFromHost();
    }

    Path m_folder;
    QString m_url;
    QMap<QByteArray, QByteArray> m_files;
    QTcpServer m_server;
};

/// Runs ensureAgent or updateAgent on a thread, while this one serves the registry.
AgentInstall run(decltype(ensureAgent)* step, const Scratch& scratch,
                 const AgentProfile& profile = toy)
{
    auto result =
        std::async(std::launch::async, [&] { return step(scratch.paths, profile, silent); });
    const auto ready = [&] { return result.wait_for(Duration{0}) == std::future_status::ready; };
    if (!QTest::qWaitFor(ready, 300'000))
        qFatal("npm did not end");
    return result.get();
}

/// An engine that serves only the set-up methods, and a client of it.
class Engine {
public:
    explicit Engine(const Paths& paths)
        : m_audit{m_loop, paths}, m_server{m_loop, paths.apiSocket()},
          m_client{m_loop,
                   connectUnix(paths.apiSocket()),
                   {[this](const Call& note) { steps.push_back(note.params().at("step")); }, [] {}}}
    {
        addSetupMethods(m_server, m_loop, m_worker, paths, m_audit);
        m_audit.onEvent([this](const Json& event) { events.push_back(event); });
    }

    /// The result, or an object whose "error" is the failure's kind.
    Json call(const std::string& method, const Json& params = Json::object())
    {
        Json answer;
        m_client.request(method, params, [&](const Json& result, const Error* failure) {
            answer = failure != nullptr ? Json{{"error", nameOf(failure->code())}} : result;
        });
        if (!m_loop.runUntil([&] { return !answer.is_null(); }, std::chrono::minutes{5}))
            qFatal("the engine did not answer");
        return answer;
    }

    std::vector<std::string> steps;
    std::vector<Json> events;

private:
    Loop m_loop;
    Worker m_worker{m_loop, 1};
    AuditLog m_audit;
    ApiServer m_server;
    Peer m_client;
};

} // namespace

class AgentsTest final : public QObject {
    Q_OBJECT
private slots:
    void initTestCase()
    {
        // No variable may lead npm to another registry or a proxy.
        const QByteArray path = qgetenv("PATH");
        clearenv();
        qputenv("PATH", path);
        umask(077);
    }

    void profilesNameTheirPresets()
    {
        QCOMPARE(agentProfile("claude").presets, std::vector<std::string>{"anthropic"});
        QCOMPARE(agentProfile("Codex").presets, std::vector<std::string>{"openai"});
    }

    void unknownAgentListsTheKnownOnes()
    {
        const QString failure = failureOf([] { std::ignore = agentProfile("../\033[2Jls"); });
        QVERIFY(failure.contains("claude, codex"));
        QVERIFY(failure.contains("cordon run -- COMMAND"));
        QVERIFY(!failure.contains('\033'));
    }

    void installRunsNoPackageCodeAndIsReusedOffline()
    {
        const Scratch scratch;
        Registry registry{scratch};
        registry.publish("1.0.0");
        // A project above the cache must not steer npm.
        writeFile(scratch.folder / "package.json", "{\"workspaces\":[\"**\"]}");
        writeFile(scratch.folder / ".npmrc", "dry-run=true\n");

        const AgentInstall first = run(ensureAgent, scratch);
        QCOMPARE(first.version, "1.0.0");
        QVERIFY(first.installed);
        QVERIFY(!fs::exists(registry.home() / "ran"));
        QCOMPARE(foldersIn(registry.home()), 0);
        QCOMPARE(foldersIn(first.disk.parent_path()), 0);
        const Path program = unpacked(first.disk, silent) / "bin/toy";
        QCOMPARE(readFile(program), "1.0.0");
        QCOMPARE(fs::status(program).permissions(), fs::perms{0755});

        registry.requests = 0;
        const AgentInstall second = run(ensureAgent, scratch);
        QCOMPARE(second.disk, first.disk);
        QVERIFY(!second.installed);
        QCOMPARE(registry.requests, 0);
    }

    void updateInstallsOnlyWhatIsNewAndFailsSafely()
    {
        const Scratch scratch;
        Registry registry{scratch};
        registry.publish("1.0.0");
        const AgentInstall first = run(updateAgent, scratch);
        QVERIFY(!run(updateAgent, scratch).installed);

        registry.publish("1.1.0");
        QCOMPARE(run(updateAgent, scratch).version, "1.1.0");
        QVERIFY(fs::exists(first.disk));

        registry.withdraw();
        QVERIFY(failureOf([&] { run(updateAgent, scratch); }).contains("404"));
        QCOMPARE(findAgent(scratch.paths, toy)->version, "1.1.0");
    }

    void packageWithoutItsProgramIsRefused()
    {
        const Scratch scratch;
        Registry registry{scratch};
        registry.publish("1.0.0");
        AgentProfile moved = toy;
        moved.program = "toy/elsewhere";
        QVERIFY(failureOf([&] { run(ensureAgent, scratch, moved); }).contains("no toy/elsewhere"));
        QVERIFY(!findAgent(scratch.paths, toy));
        QCOMPARE(foldersIn(scratch.paths.cache / "agents/toy"), 0);
    }

    void failedBuildShowsProgressAndIsRecorded()
    {
        const Scratch scratch;
        const auto restore = withoutAptSources(scratch);
        Engine engine{scratch.paths};
        QCOMPARE(engine.call("image.build").value("error", ""), "system");
        QVERIFY(!engine.steps.empty());
        QCOMPARE(engine.events.size(), 1U);
        QCOMPARE(engine.events[0].value("action", ""), "image.build");
        QCOMPARE(engine.events[0].at("result").value("status", ""), "failed");
    }

    void badCallsStartNothing()
    {
        const Scratch scratch;
        Engine engine{scratch.paths};
        QCOMPARE(engine.call("agent.update", {{"agent", "nobody"}}).value("error", ""),
                 "not_found");
        QCOMPARE(engine.call("agent.update").value("error", ""), "invalid_input");
        QCOMPARE(engine.call("image.build", {{"force", "yes"}}).value("error", ""),
                 "invalid_input");
        engine.call("engine.hello", {{"role", "observer"}});
        QCOMPARE(engine.call("image.build").value("error", ""), "forbidden");
        QVERIFY(!fs::exists(scratch.paths.cache));
    }

    void listingNamesADamagedInstall()
    {
        const Scratch scratch;
        writeFile(makePrivateFolder(scratch.paths.cache / "agents/claude") / "current.json", "");
        const Json agents = Engine{scratch.paths}.call("agent.list").at("agents");
        QVERIFY(agents[0].value("problem", "").ends_with("run `cordon agent update claude`"));
        QVERIFY(agents[1].at("installed").is_null() && agents[1].at("problem").is_null());
    }
};

QTEST_GUILESS_MAIN(AgentsTest)
#include "AgentsTest.moc"
