// The upstream proxy, and the limit on what a run sends.

#include "tests/e2e/Checks.h"
#include "tests/support/WebServer.h"

#include <QTcpServer>
#include <QTcpSocket>

using namespace cordon::test;

namespace {

/// Leads every CONNECT that has the password to one port of loopback.
class Proxy : public QTcpServer {
public:
    explicit Proxy(quint16 target)
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this, target] {
            QTcpSocket* client = nextPendingConnection();
            connect(
                client, &QTcpSocket::readyRead, this,
                [this, client, target] { admit(client, target); }, Qt::SingleShotConnection);
        });
    }

    QByteArrayList lines;

private:
    void admit(QTcpSocket* client, quint16 target)
    {
        const QByteArray head = client->readAll();
        lines << head.left(head.indexOf('\r'));
        if (!head.contains("Proxy-Authorization: Basic "
                           + QByteArray{"dev:p@ss word"}.toBase64())) {
            client->write("HTTP/1.1 407 Who?\r\n\r\n");
            return;
        }
        auto* server = new QTcpSocket{client};
        server->connectToHost(QHostAddress::LocalHost, target);
        connect(client, &QTcpSocket::readyRead, server, [=] { server->write(client->readAll()); });
        connect(server, &QTcpSocket::readyRead, client, [=] { client->write(server->readAll()); });
        client->write("HTTP/1.0 200 Connection established\r\nVia: test\r\n\r\n");
    }
};

} // namespace

class NetworkLimitsTest : public QObject {
    Q_OBJECT

    TestEngine m_engine;
    WebServer m_server{{"api.test"}};
    WebServer m_local{{"local.test"}};
    Proxy m_proxy{m_server.port()};

    Outcome shell(const QString& script) { return m_engine.shell("box", script); }

private slots:
    void initTestCase()
    {
        const QString policy = m_engine.policy(
            "[limits]\nsent_bytes = '1MiB'\nbandwidth = '20MB'\n[network]\nallow = ['*.test', "
            "'10.0.0.1']\n"
            + QString{"proxy = 'http://dev@127.0.0.1:%1'\n"}.arg(m_proxy.serverPort())
            + "proxy_password = 'PROXY_PASSWORD'\n" + WebServer::trustAndRoutes({&m_local}));
        VERIFY_STATUS(m_engine.startSandbox("box", {"--policy", policy}), 0);
    }

    void withoutItsPasswordTheProxyCarriesNothing()
    {
        VERIFY_SAYS(shell("curl -sS https://api.test/"), "PROXY_PASSWORD");
        VERIFY_STATUS(m_engine.run({"secret", "set", "PROXY_PASSWORD"}, "wrong\n"), 0);
        VERIFY_SAYS(shell("curl -sS https://api.test/"),
                    "the proxy wants another user or password");
        QCOMPARE(m_server.connections(), 0);
    }

    void theProxySeesOnlyConnect()
    {
        VERIFY_STATUS(m_engine.run({"secret", "set", "PROXY_PASSWORD"}, "p@ss word\n"), 0);
        m_proxy.lines.clear();
        QCOMPARE(shell("curl -sS -d hello https://API.test./v1").out, "hello");
        QCOMPARE(m_proxy.lines, {"CONNECT api.test:443 HTTP/1.1"});
        QCOMPARE(m_server.lines(), {"POST /v1"});
        QVERIFY(!m_server.received().contains("Proxy-Authorization"));
        QVERIFY(!m_engine.run({"audit", "list", "--json"}).out.contains("p@ss"));
    }

    void routesAndRefusalsNeverReachTheProxy()
    {
        m_proxy.lines.clear();
        QCOMPARE(shell("curl -sS https://local.test/").out, "ok\n");
        VERIFY_SAYS(shell("curl -sS http://10.0.0.1/"), "is not marked internal");
        QCOMPARE(m_proxy.lines, {});
    }

    void aRunSendsNoMoreThanItsLimit()
    {
        QCOMPARE(shell("head -c 500000 /dev/zero | curl -sS --data-binary @- https://local.test/")
                     .out.size(),
                 500000);
        const Outcome cut =
            shell("head -c 900000 /dev/zero | curl -sS --data-binary @- https://local.test/");
        QVERIFY2(cut.status != 0, cut.all());
        VERIFY_SAYS(cut, "limits.sent_bytes");
        QVERIFY(m_local.received().size() <= 1 << 20);

        const int before = m_local.connections();
        VERIFY_SAYS(shell("curl -sS https://local.test/"), "has reached its limit of 1MiB");
        QCOMPARE(m_local.connections(), before);
        QVERIFY(hasViolation(m_engine, "box", "egress", "limits.sent_bytes"));
    }
};

QTEST_GUILESS_MAIN(NetworkLimitsTest)
#include "NetworkLimitsTest.moc"
