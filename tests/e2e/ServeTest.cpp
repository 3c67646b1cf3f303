// `cordon serve`, with the makers' own SDKs and with bare requests.

#include "tests/e2e/Clients.h"
#include "tests/e2e/Stakes.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTcpSocket>

using namespace cordon::test;

namespace {

/// A server that runs until the test ends it.
class Server {
public:
    explicit Server(const TestEngine& engine)
        : m_engine{engine}, m_process{engine.start({"serve", "--tier", quickTier(), "--json"})}
    {
        awaitOutput(*m_process, "\n");
        const QJsonDocument variables = QJsonDocument::fromJson(m_process->readLine());
        url = variables["E2B_API_URL"].toString();
        token = variables["E2B_API_KEY"].toString();
    }

    /// The body, a space and the status.
    [[nodiscard]] QByteArray ask(const QString& path, const QStringList& options = {}) const
    {
        const QStringList always{"-s",      "-w", " %{http_code}", "-H", "X-API-Key: " + token,
                                 url + path};
        return m_engine.runProgram("curl", always + options).out;
    }

    [[nodiscard]] QString create() const
    {
        const QByteArray made = ask("/sandboxes", {"-d", "{}"});
        return QJsonDocument::fromJson(made.chopped(4))["sandboxID"].toString();
    }

    /// Returns the command's id.
    [[nodiscard]] QString run(const QString& guest, const QString& command,
                              bool inBackground = false) const
    {
        const QJsonDocument order{QJsonObject{{"command", command}, {"background", inBackground}}};
        const QString events = ask(guest + "/command", {"-d", order.toJson()});
        return QRegularExpression{"\"text\":\"(\\d+)\""}.match(events).captured(1);
    }

    [[nodiscard]] QProcess& process() const { return *m_process; }

    QString url;
    QString token;

private:
    const TestEngine& m_engine;
    std::unique_ptr<QProcess> m_process;
};

} // namespace

class ServeTest : public QObject {
    Q_OBJECT

private slots:
    void anUnmodifiedSdkWorksInAMicroVmBehindTheSamePopups_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("E2B") << "e2b.js";
        QTest::newRow("OpenSandbox") << "opensandbox.js";
    }

    void anUnmodifiedSdkWorksInAMicroVmBehindTheSamePopups()
    {
        QFETCH(QString, script);
        Stakes stakes;
        TestEngine& engine = stakes.engine;
        if (!hasNode20(engine))
            QSKIP("The SDKs need Node 20, and Debian 12 has 18.");
        const auto client = engine.start(QStringList{"serve", "--policy", stakes.policy, "--"}
                                         + placeClient(engine, readFile(CLIENTS "/" + script)));
        if (!awaitOutput(*client, "asking"))
            QFAIL(finish(*client).all());
        const QJsonObject asked = engine.awaitApproval();
        QCOMPARE(engine.list({"ls"}).value(0)["tier"], "microvm");
        stakes.verifyNothingGotThrough();
        VERIFY_STATUS(engine.run({"approve", asked["id"].toString()}), 0);

        const Outcome done = finish(*client);
        VERIFY_STATUS(done, 0);
        VERIFY_SAYS(done, "cordon approve " + asked["id"].toString().toUtf8());
        QCOMPARE(stakes.server.requests().size(), 1);
        QCOMPARE(readFile(engine.workspace("src/a b.txt")), "from the SDK");
        QVERIFY(hasViolation(engine, asked["sandbox"].toString(), "config_tamper", "pre-commit"));
        QVERIFY(engine.list({"ls"}).isEmpty());
    }

    void theManualsExamplesRun()
    {
        TestEngine engine;
        if (!hasNode20(engine))
            QSKIP("The SDKs need Node 20, and Debian 12 has 18.");
        const QByteArrayList examples = examplesIn(MANUAL, "js");
        QCOMPARE(examples.size(), 2);
        for (const QByteArray& example : examples) {
            const Outcome done = engine.run(QStringList{"serve", "--tier", quickTier(), "--"}
                                            + placeClient(engine, example));
            VERIFY_STATUS(done, 0);
            VERIFY_SAYS(done, "42");
        }
    }

    void nothingWorksWithoutTheTokenOrOnAnothersSandbox()
    {
        TestEngine engine;
        VERIFY_STATUS(engine.startSandbox("mine", {"--tier", quickTier()}), 0);
        Server server{engine};
        QVERIFY(server.url.startsWith("http://127.0.0.1:"));
        const QStringList asGuest{"-H", "E2b-Sandbox-Id: mine"};
        QVERIFY(server.ask("/sandboxes/mine", {"-XDELETE"}).endsWith(" 404"));
        QVERIFY(server.ask("/files?path=README.md", asGuest).endsWith(" 502"));
        QVERIFY(server.ask("/guest/mine/files/download?path=README.md").endsWith(" 404"));
        QCOMPARE(server.ask("/v2/sandboxes"), "[] 200");
        for (const QString& token : {QString{}, server.token.chopped(1), server.token + '0'}) {
            server.token = token;
            QVERIFY(server.ask("/sandboxes", {"-d", "{}"}).endsWith(" 401"));
        }
        QCOMPARE(engine.list({"ls"}).size(), 1);
        engine.environment().insert("CORDON_SERVE_TOKEN", "short");
        VERIFY_SAYS(engine.run({"serve"}), "at least 24");
    }

    void noSandboxReachesItEvenAfterARestart()
    {
        TestEngine engine;
        const Server server{engine};
        const QString policy =
            engine.policy("network.allow = ['api.test']\nnetwork.routes.'api.test:80' = '"
                          + server.url.section('/', -1) + '\'');
        VERIFY_STATUS(engine.startSandbox("shop", {"--tier", quickTier(), "--policy", policy}), 0);
        const auto isRefused = [&] {
            return engine.shell("shop", "curl -s api.test").out.contains("Cordon itself listens");
        };
        QVERIFY(isRefused());
        VERIFY_STATUS(engine.run({"engine", "stop"}), 0);
        QVERIFY(waitUntil(isRefused, 30'000));
    }

    void badRequestsAndThosePastALimitAreRefused()
    {
        const TestEngine engine;
        const Server server{engine};
        for (const char* body : {"{", "[]", "{\"timeout\": -1}", "{\"envVars\": {\"A\": 1}}"})
            QVERIFY2(server.ask("/sandboxes", {"-d", body}).endsWith(" 400"), body);
        writeFile(engine.path("large"),
                  "{\"metadata\": {\"a\": \"" + QByteArray(256 << 10, 'x') + "\"}}");
        QVERIFY(server.ask("/sandboxes", {"-d", '@' + engine.path("large")}).contains("256 KiB"));
        QVERIFY(server.ask("/sandboxes", {"-d", "", "-H", "Content-Length: 134217729"})
                    .endsWith(" 413"));
        QVERIFY(engine.list({"ls"}).isEmpty());

        const QString guest = "/guest/" + server.create();
        QVERIFY(server
                    .ask(guest + "/files/upload", {"-d", "--b\r\nno end", "-H",
                                                   "Content-Type: multipart/form-data; boundary=b"})
                    .endsWith(" 400"));
        std::array<QTcpSocket, 300> strangers;
        for (QTcpSocket& each : strangers)
            each.connectToHost("127.0.0.1", server.url.section(':', -1).toUShort());
        QVERIFY(waitUntil([&] {
            return std::ranges::count(strangers, QTcpSocket::UnconnectedState, &QTcpSocket::state)
                   >= 44;
        }));
        QVERIFY(server.ask(guest + "/ping").endsWith(" 200"));
        if (!containersRunHere())
            QSKIP("The rest would take minutes in a microVM.");
        const QStringList sleeper{"-d", "{\"command\": \"exec sleep 999\", \"background\": true}"};
        for (int count = 0; count < 192; ++count)
            QVERIFY(server.ask(guest + "/command", sleeper).endsWith(" 200"));
        QVERIFY(server.ask(guest + "/command", sleeper).contains("192 commands"));
        for (int count = 1; count < 32; ++count)
            QVERIFY(!server.create().isEmpty());
        QVERIFY(server.ask("/sandboxes", {"-d", "{}"}).contains("at most 32"));
        server.process().terminate();
        VERIFY_STATUS(finish(server.process()), 0);
        QVERIFY(engine.list({"ls"}).isEmpty());
    }

    void aLongListingIsRefused()
    {
        const TestEngine engine;
        const Server server{engine};
        const QString guest = "/guest/" + server.create();
        const QString longPaths = "deep=/tmp/long/$(printf %0250d/ $(seq 15)); "
                                  "mkdir -p $deep && cd $deep && touch $(seq 4500)";
        QVERIFY(!server.run(guest, longPaths).isEmpty());
        const QString list = guest + "/directories/list?path=/tmp/long&depth=";
        QVERIFY(server.ask(list + "15").endsWith(" 200"));
        QVERIFY(server.ask(list + "16").contains("over 16 MiB"));
    }

    void oldOutputAndOldCommandsAreForgotten()
    {
        if (!containersRunHere())
            QSKIP("It would take minutes in a microVM.");
        const TestEngine engine;
        const Server server{engine};
        const QString guest = "/guest/" + server.create();
        const auto status = [&](const QString& id) {
            return server.ask(guest + "/command/status/" + id);
        };
        const QString talker = server.run(guest, "seq 500000", true);
        QVERIFY(waitUntil([&] { return status(talker).contains("\"running\":false"); }, 30'000));
        const QByteArray log = server.ask(guest + "/command/" + talker + "/logs");
        QVERIFY(log.endsWith("\n500000\n 200"));
        QVERIFY(log.size() >= (1 << 20) + 4 && log.size() <= (2 << 20) + 4);

        const QString oldest = server.run(guest, "true");
        for (int count = 2; count < 64; ++count)
            QVERIFY(!server.run(guest, "true").isEmpty());
        QVERIFY(status(oldest).endsWith(" 200"));
        QVERIFY(!server.run(guest, "true").isEmpty());
        QVERIFY(status(oldest).endsWith(" 404"));
        QVERIFY(status(talker).endsWith(" 200"));
    }

    void theUserKeepsTheLastWord()
    {
        const TestEngine engine;
        const Server server{engine};
        const QString stopped = server.create();
        const QString isolated = server.create();
        const QString last = server.create();
        VERIFY_STATUS(engine.run({"stop", stopped}), 0);
        QVERIFY(server.ask("/sandboxes/" + stopped).endsWith(" 404"));
        VERIFY_STATUS(engine.run({"isolate", isolated}), 0);
        QVERIFY(server.ask("/sandboxes/" + isolated, {"-XDELETE"}).contains("only the user"));
        QVERIFY(server.ask("/sandboxes/" + isolated + "/resume", {"-d", ""}).endsWith(" 501"));
        QVERIFY(server.ask("/sandboxes/" + last).endsWith(" 200"));

        server.process().kill();
        QVERIFY(waitUntil([&] { return engine.list({"ls"}).size() == 1; }));
        QCOMPARE(engine.list({"ls"}).value(0)["name"], isolated);
    }
};

QTEST_GUILESS_MAIN(ServeTest)
#include "ServeTest.moc"
