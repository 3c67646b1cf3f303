#include "engine/api/ApiServer.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"

#include <QFloat16> // Qt only declares it, and comparing a JSON value considers every type.
#include <QTemporaryDir>
#include <QTest>

using namespace cordon;

class ApiTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    Path m_socket = m_folder.filePath("api.sock").toStdString();
    Loop m_loop;
    ApiServer m_api{m_loop, m_socket};
    std::optional<Stream> m_client;
    std::string m_received;
    int m_changes = 0;

    Json exchange(const std::string& line)
    {
        m_received.clear();
        m_client->write(line + "\r\n");
        m_loop.runUntil([this] { return m_received.ends_with('\n'); }, std::chrono::seconds{30});
        return parseJson(m_received);
    }

    Json call(const std::string& method, const Json& params = Json::object())
    {
        return exchange(
            dumpJson({{"jsonrpc", "2.0"}, {"id", "a"}, {"method", method}, {"params", params}}));
    }

private slots:
    void init()
    {
        m_api.add("thing.change", Role::Operator, [this](const Call& call) {
            m_changes += call.params().at("by").get<int>();
            call.reply();
        });
        m_changes = 0;
        m_client.emplace(m_loop, connectUnix(m_socket));
        m_client->start({.onData = [this](std::string_view bytes) { m_received += bytes; }});
    }

    void anObserverCannotActOrRegainItsRole()
    {
        QVERIFY(call("thing.change", {{"by", 1}}).contains("result"));
        QVERIFY(call("engine.hello", {{"role", "observer"}, {"window", true}}).contains("result"));
        QCOMPARE(call("engine.hello", {{"role", "operator"}})["error"]["data"]["kind"],
                 "forbidden");
        QCOMPARE(call("thing.change", {{"by", 1}})["error"]["data"]["kind"], "forbidden");
        QCOMPARE(m_changes, 1);
        QVERIFY(!m_api.hasWindow());
    }

    void badInputGetsTheStandardErrorAndTheConnectionLivesOn()
    {
        QCOMPARE(exchange("{nonsense")["error"]["code"], -32700);
        QCOMPARE(exchange(std::string(100'000, '['))["error"]["code"], -32700);
        QCOMPARE(exchange("[1]")["error"]["code"], -32600);
        QCOMPARE(call("no.such")["error"]["code"], -32601);
        QCOMPARE(call("thing.change")["error"]["code"], -32602);
        QCOMPARE(call("thing.change", {{"by", "text"}})["error"]["code"], -32602);
        QCOMPARE(call("thing.change", Json::array({1}))["error"]["code"], -32602);
        QCOMPARE(call("thing.change", {{"by", 2}})["id"], "a");
        QCOMPARE(m_changes, 2);
    }

    void anOversizedMessageIsRefused()
    {
        QCOMPARE(exchange(std::string(Peer::maxMessageBytes + 1, 'x'))["error"]["code"], -32600);
    }

    void eventsGoToThoseWhoAskedForTheirTopic()
    {
        QVERIFY(call("events.subscribe", {{"topics", {"audit"}}}).contains("result"));
        m_api.publish("sandbox.changed", {{"n", 1}});
        m_api.publish("audit.event", {{"n", 2}});
        QCOMPARE(exchange("")["params"]["n"], 2);
    }
};

QTEST_GUILESS_MAIN(ApiTest)
#include "ApiTest.moc"
