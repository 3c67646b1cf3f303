#include "engine/tls/Tls.h"
#include "engine/base/Process.h"
#include "engine/io/Listener.h"
#include "engine/tls/HelloReader.h"
#include "tests/unit/http/Ends.h"

#include <QTemporaryDir>
#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

struct Scratch {
    QTemporaryDir folder;
    Path path = folder.path().toStdString();
};

/// Both ends of one session.
struct Session : Wire {
    Session(const AuthorityFiles& authority, const std::string& servedHost,
            const std::string& wantedHost, const std::string& extraPem, const Path& trusted)
    {
        server = TlsServer{loop, authority}.accept(std::move(far), "", servedHost, "h2",
                                                   [this](const Handshake& end) { served = end; });
        client = TlsClient{loop, trusted, extraPem}.connect(
            std::move(near), wantedHost, {"http/1.1", "h2"},
            [this](const Handshake& end) { connected = end; });
        until([&] { return served && connected; });
    }

    std::unique_ptr<Pipe> server;
    std::unique_ptr<Pipe> client;
    std::optional<Handshake> served;
    std::optional<Handshake> connected;
};

} // namespace

class TlsTest : public QObject {
    Q_OBJECT

    const AuthorityFiles m_authority = makeAuthority("Cordon test");
    const Scratch m_empty;

    std::string greetingTo(const std::string& host)
    {
        Wire wire;
        const auto client = TlsClient{wire.loop, m_empty.path, ""}.connect(
            std::move(wire.near), host, {"h2", "http/1.1"}, [](const Handshake&) {});
        const RawEnd raw{std::move(wire.far)};
        wire.settle();
        return raw.received;
    }

private slots:
    void carriesBytesBothWays_data()
    {
        QTest::addColumn<QString>("host");
        QTest::newRow("a name") << "shop.test";
        QTest::newRow("a long name") << QString{60, u'a'} + '.' + QString{60, u'b'} + ".test";
        QTest::newRow("IPv4") << "192.0.2.7";
        QTest::newRow("IPv6") << "2001:db8::7";
    }

    void carriesBytesBothWays()
    {
        QFETCH(const QString, host);
        Session session{m_authority, host.toStdString(), host.toStdString(),
                        m_authority.certificate, m_empty.path};
        QCOMPARE(session.connected.value().failure, "");
        QCOMPARE(session.connected->protocol, "h2");
        QCOMPARE(session.served.value().protocol, "h2");

        const RawEnd client{std::move(session.client)};
        const RawEnd server{std::move(session.server)};
        const std::string bytes = noise(2'000'000, 1);
        server.pipe->setReading(false);
        client.pipe->write(bytes);
        client.pipe->finish();
        session.settle();
        QVERIFY(server.received.empty() && client.pipe->queued() > 1'000'000);
        server.pipe->setReading(true);
        QVERIFY(session.until([&] { return server.ended; }));
        QVERIFY(server.received == bytes);
        server.pipe->write("after the client's end");
        server.pipe->finish();
        QVERIFY(session.until([&] { return client.ended; }));
        QCOMPARE(client.received, "after the client's end");
    }

    void aServerIsAlwaysVerified()
    {
        const std::string& ours = m_authority.certificate;
        const std::string namesake = makeAuthority("Cordon test").certificate;
        const std::vector<std::array<std::string, 3>> cases{{"shop.test", "shop.test", ""},
                                                            {"shop.test", "shop.test", namesake},
                                                            {"shop.test", "other.test", ours},
                                                            {"192.0.2.7", "192.0.2.8", ours},
                                                            {"a.test,DNS:b.test", "b.test", ours}};
        for (const auto& [served, wanted, trusted] : cases) {
            const Session session{m_authority, served, wanted, trusted, m_empty.path};
            QVERIFY(
                session.connected.value().failure.starts_with("its certificate is not trusted"));
            QVERIFY(!session.served.value().failure.empty());
        }
    }

    void trustsAFolderOfAuthorities()
    {
        const Scratch trusted;
        replaceFile(trusted.path / "ours.pem", m_authority.certificate, 0600);
        runChecked("index the folder", {{"openssl", "rehash", trusted.path}});
        const Session session{m_authority, "shop.test", "shop.test", "", trusted.path};
        QCOMPARE(session.connected.value().failure, "");
    }

    void aDamagedAuthorityIsRefused()
    {
        const AuthorityFiles mixed{m_authority.certificate, makeAuthority("Other").key};
        QVERIFY_THROWS_EXCEPTION(Error, Authority{mixed});
        QVERIFY_THROWS_EXCEPTION(Error, Authority{AuthorityFiles{}});
    }

    void aForgedRecordIsNoCleanEnd()
    {
        Wire wire;
        Pipe& underneath = *wire.near;
        bool ready = false;
        const RawEnd server{TlsServer{wire.loop, m_authority}.accept(
            std::move(wire.far), "", "shop.test", "", [&](const Handshake&) { ready = true; })};
        const auto client = TlsClient{wire.loop, m_empty.path, m_authority.certificate}.connect(
            std::move(wire.near), "shop.test", {}, [](const Handshake&) {});
        QVERIFY(wire.until([&] { return ready; }));
        client->write("real");
        underneath.write(std::string{"\x17\x03\x03\x00\x20", 5} + noise(32, 2));
        underneath.finish();
        QVERIFY(wire.until([&] { return server.closed; }));
        wire.settle();
        QCOMPARE(server.received, "real");
        QVERIFY(!server.ended);
    }

    void readsAGreetingAByteAtATime()
    {
        for (const std::string host : {"shop.test", "192.0.2.7"}) {
            HelloReader reader;
            std::optional<ClientHello> hello;
            for (const char byte : greetingTo(host)) {
                QVERIFY(!hello);
                hello = reader.read({&byte, 1});
            }
            QCOMPARE(hello.value().serverName, host == "shop.test" ? host : "");
            QCOMPARE(hello->protocols, (std::vector<std::string>{"h2", "http/1.1"}));
        }
    }

    void aMalformedGreetingIsRefused()
    {
        QVERIFY_THROWS_EXCEPTION(Error, std::ignore = HelloReader{}.read("GET / HTTP/1.1\r\n\r\n"));
        // The one name's bytes, cut into two names.
        std::string twoNames = greetingTo("a.test___b.test");
        twoNames.replace(twoNames.find("a.test___") - 1, 10, std::string{"\6a.test\0\0\6", 10});
        QVERIFY_THROWS_EXCEPTION(Error, std::ignore = HelloReader{}.read(twoNames));
    }

    void curlTrustsItAndSpeaksEitherVersion_data()
    {
        QTest::addColumn<QString>("protocol");
        QTest::newRow("HTTP/1.1") << "http/1.1";
        QTest::newRow("HTTP/2") << "h2";
    }

    void curlTrustsItAndSpeaksEitherVersion()
    {
        QFETCH(const QString, protocol);
        const Scratch scratch;
        const std::string up = noise(700'000, 3);
        const std::string down = noise(900'000, 4);
        replaceFile(scratch.path / "authority.pem", m_authority.certificate, 0600);
        replaceFile(scratch.path / "up", up, 0600);

        Wire wire;
        TlsServer tls{wire.loop, m_authority};
        std::unique_ptr<Pipe> pipe;
        std::optional<Server> server;
        const auto serve = [&](const Handshake& handshake) {
            server.emplace(wire.loop,
                           handshake.protocol == "h2" ? HttpVersion::Two : HttpVersion::One,
                           std::move(pipe));
        };
        const Listener listener{wire.loop, listenUnix(scratch.path / "socket"), [&](Fd client) {
                                    pipe = tls.accept(socketPipe(wire.loop, std::move(client)), "",
                                                      "shop.test", protocol.toStdString(), serve);
                                }};
        std::optional<Finished> curl;
        Finished result;
        Worker worker{wire.loop, 1};
        worker.run(
            [&] {
                result = runProgram(
                    {.arguments = {"curl", "-q", "-sS", "--max-time", "20", "--unix-socket",
                                   "socket", "--cacert", "authority.pem", "--data-binary", "@up",
                                   "-o", "down", "-w", "%{http_version} %{http_code}",
                                   "https://shop.test/cart"},
                     .environment = std::vector<std::string>{},
                     .folder = scratch.path});
            },
            [&](const Error*) { curl = result; });
        QVERIFY(wire.until([&] { return curl || (server && server->hasWhole(1)); }));
        QVERIFY2(!curl, result.output.c_str());
        QCOMPARE(server->seen.back().request.authority, "shop.test");
        QVERIFY(server->seen.back().body == up);
        server->seen.back().answer(down);
        QVERIFY(wire.until([&] { return curl.has_value(); }));
        QCOMPARE(curl->output, protocol == "h2" ? "2 200" : "1.1 200");
        QVERIFY(readFile(scratch.path / "down", 1 << 20) == down);
    }
};

QTEST_GUILESS_MAIN(TlsTest)
#include "TlsTest.moc"
