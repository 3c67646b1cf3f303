// What the network gate reads, with real clients against nginx, in one real guest of each tier.

#include "tests/e2e/Checks.h"
#include "tests/support/Nginx.h"
#include "tests/support/WebServer.h"

#include <QJsonArray>
#include <QRandomGenerator>
#include <QTcpServer>
#include <QTcpSocket>

#include <atomic>

using namespace cordon::test;

namespace {

/// Returns whatever it gets, after accepting a WebSocket if it is asked for one.
class EchoServer : public QTcpServer {
public:
    EchoServer()
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* client = nextPendingConnection();
            connect(client, &QTcpSocket::readyRead, this, [this, client] {
                const QByteArray bytes = client->readAll();
                received += bytes;
                client->write(bytes.startsWith("GET /socket")
                                  ? "HTTP/1.1 101 Switching\r\nUpgrade: websocket\r\nConnection: "
                                    "upgrade\r\n\r\n"
                                  : bytes);
            });
        });
    }

    QByteArray received;
};

} // namespace

class InspectTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    EchoServer m_echo;
    std::atomic<bool> m_mayEndStream = false;
    WebServer m_untrusted{{"untrusted.test"}, [this](const WebRequest&, WebReply& reply) {
                              reply.begin(200, {{"Content-Type", "text/event-stream"}});
                              reply.write("data: first\n\n");
                              reply.waitUntil([this] { return m_mayEndStream.load(); });
                              reply.write("data: last\n\n");
                          }};
    Nginx m_nginx{
        {"web.test", "other.test", "pinned.test", "ruled.test", "asked.test"},
        QString{"location /events { proxy_pass http://127.0.0.1:%1; proxy_buffering off; }"
                "location /socket { proxy_pass http://127.0.0.1:%2; proxy_http_version 1.1;"
                "proxy_set_header Upgrade websocket; proxy_set_header Connection upgrade; }"
                "location /closing { keepalive_timeout 0; return 200 closed; }"}
            .arg(m_untrusted.port())
            .arg(m_echo.serverPort())};
    QString m_sandbox;
    QByteArray m_lastAuthority;

    Outcome shell(const QString& script) { return m_engine.shell(m_sandbox, script); }
    QJsonValue lastEvent(const QString& action)
    {
        return m_engine.events(m_sandbox, action).constLast();
    }
    /// Sends these bytes, in printf's notation, inside TLS to web.test.
    Outcome sendRaw(const QString& bytes)
    {
        return shell("printf '" + bytes
                     + "' | timeout 60 openssl s_client -quiet -connect web.test:443");
    }

    QString policy()
    {
        QString text = "[requests]\nallow = ['GET ruled.test/index.html']\n"
                       "ask = ['ruled.test']\ndeny = ['DELETE ruled.test', 'ruled.test/admin/**']\n"
                       "[limits]\napproval_timeout = '5m'\n"
                       "[network]\nallow = ['*.test', 'echo.test:7']\nask = ['asked.test']\n"
                       "pass_through = ['pinned.test']\nextra_ca = '"
                       + m_nginx.certificateFile() + "'\n[network.routes]\n"
                       + m_untrusted.route("untrusted.test")
                       + QString{"'echo.test:7' = '127.0.0.1:%1'\n"}.arg(m_echo.serverPort());
        for (const char* name : {"web", "pinned", "ruled", "asked", "misnamed"})
            text += m_nginx.route(name + QString{".test"});
        return m_engine.policy(text);
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("tier");
        QTest::newRow("microvm") << "microvm";
        QTest::newRow("container") << "container";
    }

    void init()
    {
        QFETCH_GLOBAL(QString, tier);
        if (tier == "container" && !containersRunHere())
            QSKIP("This user cannot open /dev/fuse and /dev/net/tun.");
        m_sandbox = tier;
        if (m_engine.run({"exec", tier, "--", "true"}).status != 0)
            VERIFY_STATUS(m_engine.startSandbox(tier, {"--tier", tier, "--policy", policy()}), 0);
    }

    void eachClientTrustsTheSandboxsAuthority_data()
    {
        QTest::addColumn<QString>("script");
        QTest::newRow("curl") << "env -i curl -sS --noproxy '*' https://web.test/";
        QTest::newRow("python") << "env -i python3 -c 'import urllib.request as u; "
                                   "print(u.urlopen(\"https://web.test/\").read())'";
        QTest::newRow("node") << "env -i node -e 'fetch(\"https://web.test/\").then(r => "
                                 "r.text()).then(console.log)'";
    }

    void eachClientTrustsTheSandboxsAuthority()
    {
        QFETCH(QString, script);
        VERIFY_SAYS(shell(script), "hello from nginx");
        const QJsonValue event = lastEvent("http.request");
        QCOMPARE(event["resource"]["name"], "web.test:443/");
        QCOMPARE(event["input_params"]["status"], 200);
        QVERIFY(script.contains(event["input_params"]["process"].toString().left(4)));
    }

    void aBodyArrivesUnchangedBothWays_data()
    {
        QTest::addColumn<QString>("version");
        QTest::newRow("HTTP/1.1") << "1.1";
        QTest::newRow("HTTP/2") << "2";
    }

    void aBodyArrivesUnchangedBothWays()
    {
        QFETCH(QString, version);
        QByteArray data(3 << 20, '\0');
        QRandomGenerator{static_cast<quint32>(version.size())}.fillRange(
            reinterpret_cast<quint32*>(data.data()), data.size() / 4);
        const Outcome copied =
            m_engine.run({"exec", m_sandbox, "--", "curl", "-sS", "--http" + version, "-T", "-",
                          "https://web.test/data?key=private", "-o", "/dev/null", "--next",
                          "--http" + version, "https://web.test/data"},
                         data);
        QVERIFY2(copied.out == data, copied.err);
        QVERIFY(readFile(m_nginx.file("data")) == data);
        QVERIFY(m_nginx.log().contains("PUT /data?key=private HTTP/" + version.toUtf8()));
        QCOMPARE(lastEvent("http.request")["input_params"]["received_bytes"], data.size());
        QCOMPARE(m_engine.events(m_sandbox, "http.request").crbegin()[1]["resource"]["name"],
                 "web.test:443/data");
    }

    void eventsPassUnbuffered()
    {
        for (const QString version : {"1.1", "2"}) {
            m_mayEndStream = false;
            const auto reader = m_engine.startShell(m_sandbox, "curl -sSN --http" + version
                                                                   + " https://web.test/events");
            QVERIFY(awaitOutput(*reader, "data: first\n\n"));
            m_mayEndStream = true;
            QCOMPARE(finish(*reader).out, "data: first\n\ndata: last\n\n");
        }
    }

    void webSocketFramesPassUnbuffered()
    {
        VERIFY_SAYS(shell(R"(python3 -c '
import socket, ssl
s = ssl.create_default_context().wrap_socket(socket.create_connection(("web.test", 443)), server_hostname="web.test")
s.sendall(b"GET /socket HTTP/1.1\r\nHost: web.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
assert b" 101 " in s.recv(4096)
for word in b"one", b"two":
    s.sendall(b"\x81\x83\0\0\0\0" + word)
    print(s.makefile("rb").read(9)[6:].decode(), end=" ")')"),
                    "one two ");
    }

    void aServerThatCannotBeVerifiedGetsNoRequest()
    {
        m_untrusted.forget();
        const QByteArray before = m_nginx.log();
        VERIFY_SAYS(shell("curl -sSk https://untrusted.test/"), "its certificate is not trusted");
        VERIFY_SAYS(shell("curl -sSk https://misnamed.test/"), "hostname mismatch");
        QCOMPARE(m_untrusted.received(), "");
        QCOMPARE(m_nginx.log(), before);
        QCOMPARE(lastEvent("http.request")["result"]["status"], "failed");
    }

    void namesThatDifferSendNothing()
    {
        VERIFY_SAYS(shell("curl -sS --connect-to other.test:443:web.test:443 https://other.test/"),
                    "access denied");
        VERIFY_SAYS(
            shell("curl -sS --connect-to other.test:443:pinned.test:443 https://other.test/"),
            "access denied");
        for (const QString version : {"1.1", "2"}) {
            const Outcome later =
                shell(QString{"curl -sS --http%1 https://web.test/ --next --http%1 -w "
                              "'%{num_connects}' -H 'Host: other.test' https://web.test/"}
                          .arg(version));
            VERIFY_SAYS(later, "hello from nginx");
            VERIFY_SAYS(later, "but a request names other.test.\n0");
        }
        QVERIFY(!m_nginx.log().contains("other.test"));
        QCOMPARE(lastEvent("network.refuse")["violation"], "egress");
    }

    void ambiguousRequestsAreRefused()
    {
        VERIFY_SAYS(
            sendRaw(
                R"(PUT /smuggled HTTP/1.1\r\nHost: web.test\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n)"),
            "HTTP/1.1 400");
        VERIFY_SAYS(shell("curl -sS --path-as-is https://web.test/a/%2e%2E/smuggled"),
                    "Cordon refused the request");
        QVERIFY(!m_nginx.log().contains("smuggled"));
    }

    void aPassThroughHostShowsItsOwnCertificateAndTheLogSaysSo()
    {
        const auto before = m_engine.events(m_sandbox, "http.request").size();
        const Outcome fetched = shell("curl -sSv https://pinned.test/");
        VERIFY_SAYS(fetched, "issuer: CN=Test nginx");
        VERIFY_SAYS(fetched, "hello from nginx");
        QCOMPARE(m_engine.events(m_sandbox, "http.request").size(), before);
        const QJsonValue event = lastEvent("network.uninspected");
        QCOMPARE(event["resource"]["name"], "pinned.test:443");
        QCOMPARE(event["input_params"]["inspected"], false);
    }

    void plainTcpPassesButHttpInDisguiseDoesNot()
    {
        const QString talk = "exec 3<>/dev/tcp/echo.test/7; printf '%1' >&3; head -n %2 <&3";
        QCOMPARE(shell(talk.arg("PING\\n").arg(1)).out, "PING\n");
        QCOMPARE(lastEvent("network.uninspected")["resource"]["name"], "echo.test:7");
        m_echo.received.clear();
        shell(talk.arg(R"(\r\nPOST /x HTTP/1.1\r\nHost: elsewhere\r\n\r\n)").arg(2));
        QVERIFY(!m_echo.received.contains("Host"));
        QCOMPARE(lastEvent("network.refuse")["resource"]["name"], "echo.test:7");
    }

    void aDeniedRequestIsNotSent()
    {
        VERIFY_SAYS(shell("curl -sS https://ruled.test/index.html"), "hello from nginx");
        const QByteArray before = m_nginx.log();
        const Outcome tried =
            shell("curl -sS -X DELETE https://ruled.test/index.html --next "
                  "https://ruled.test//Admin%2fusers"
                  " --next -H 'X-HTTP-Method-Override: delete' https://ruled.test/index.html");
        QVERIFY2(tried.out.count("the rule is deny") == 3, tried.all());
        QCOMPARE(m_nginx.log(), before);
        QVERIFY(hasViolation(m_engine, m_sandbox, "egress", "ruled.test:443/index.html"));
    }

    void anAskedRequestWaitsUnsentAndEachNeedsItsOwnAnswer()
    {
        const QString name = m_sandbox + ".txt";
        const QString put = "curl -sS -X PUT -d 'the plan' https://ruled.test/" + name;
        const auto first = m_engine.startShell(m_sandbox, put);
        const QJsonObject approval = m_engine.awaitApproval();
        QCOMPARE(approval["summary"], "send **PUT /" + name + "** to **ruled.test**");
        QCOMPARE(approval["scopes"], QJsonArray{"once"});
        QVERIFY(approval["detail"].toString().endsWith("the plan"));
        QVERIFY(approval["context"][1].toString().startsWith("This run has sent it "));

        const auto second = m_engine.startShell(m_sandbox, put);
        QVERIFY(waitUntil([&] { return m_engine.list({"approvals"}).size() == 2; }));
        QVERIFY(!QFile::exists(m_nginx.file(name)));
        VERIFY_STATUS(m_engine.run({"approve", approval["id"].toString()}), 0);
        finish(*first);
        QCOMPARE(readFile(m_nginx.file(name)), "the plan");
        QCOMPARE(lastEvent("http.request")["approval_status"], "approved");

        VERIFY_STATUS(m_engine.run({"deny", m_engine.awaitApproval()["id"].toString(), "--reason",
                                    "once is enough"}),
                      0);
        VERIFY_SAYS(finish(*second), "the user denied it, saying \"once is enough\"");
        QCOMPARE(m_nginx.log().count("PUT /" + name.toUtf8()), 1);
    }

    void aPromptEndsWhenItsClientLeaves()
    {
        const auto fetch =
            m_engine.startShell(m_sandbox, "curl -sS https://ruled.test/left & read -r; kill $!");
        QVERIFY(!m_engine.awaitApproval().isEmpty());
        finish(*fetch);
        QVERIFY(waitUntil([&] { return m_engine.list({"approvals"}).isEmpty(); }));
        QVERIFY(!m_nginx.log().contains("/left"));
    }

    void aHeldRequestIsAskedOfTheNextEngine()
    {
        const auto fetch = m_engine.startShell(m_sandbox, "curl -sS https://ruled.test/");
        QVERIFY(!m_engine.awaitApproval().isEmpty());
        VERIFY_STATUS(m_engine.run({"engine", "stop"}), 0);
        VERIFY_STATUS(m_engine.run({"approve", m_engine.awaitApproval()["id"].toString()}), 0);
        VERIFY_SAYS(finish(*fetch), "hello from nginx");
    }

    void oneApprovedConnectionOutlivesItsServersClosing()
    {
        const auto fetch = m_engine.startShell(
            m_sandbox, "curl -sS --http1.1 https://asked.test/closing https://asked.test/closing");
        const QJsonObject approval = m_engine.awaitApproval();
        const bool first = m_sandbox == "microvm";
        QCOMPARE(approval["context"][0] == "This host is new to the project.", first);
        VERIFY_STATUS(m_engine.run({"approve", approval["id"].toString()}), 0);
        QCOMPARE(finish(*fetch).out, "closedclosed");
    }

    void eachSandboxHasAnAuthorityOfItsOwn()
    {
        const Outcome authority = shell("cat /usr/local/share/ca-certificates/cordon.crt");
        QVERIFY(authority.out.contains("BEGIN CERTIFICATE") && !authority.out.contains("KEY"));
        QVERIFY(authority.out != std::exchange(m_lastAuthority, authority.out));
    }
};

QTEST_GUILESS_MAIN(InspectTest)
#include "InspectTest.moc"
