#include "tests/unit/http/Ends.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

struct Served : Wire {
    RawEnd raw{std::move(near)};
    Server server{loop, HttpVersion::One, std::move(far)};
};

struct Called : Wire {
    Client client{loop, HttpVersion::One, std::move(near)};
    RawEnd raw{std::move(far)};

    bool isAsked()
    {
        return until([&] { return raw.received.ends_with("\r\n\r\n"); });
    }
};

constexpr const char* upgradeRequest =
    "GET /live HTTP/1.1\r\nHost: shop.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n";
constexpr const char* upgradeResponse =
    "HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n";

} // namespace

/// HTTP/1 as bytes.
class Http1FramingTest : public QObject {
    Q_OBJECT

private slots:
    void anAmbiguousRequestIsRefused_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QByteArray post = "POST / HTTP/1.1\r\nHost: shop.test\r\n";
        const QByteArray chunked = post + "Transfer-Encoding: chunked\r\n";
        const auto row = [](const char* name, const QByteArray& bytes) {
            QTest::newRow(name) << bytes;
        };
        row("length, then chunks",
            post + "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n");
        row("chunks, then length", chunked + "Content-Length: 5\r\n\r\n");
        row("two lengths", post + "Content-Length: 0\r\nContent-Length: 0\r\n\r\n");
        row("a list of lengths", post + "Content-Length: 0, 0\r\n\r\n");
        row("a signed length", post + "Content-Length: +0\r\n\r\n");
        row("a huge length", post + "Content-Length: 99999999999999999999\r\n\r\n");
        row("another coding", post + "Transfer-Encoding: identity\r\n\r\n");
        row("two codings", post + "Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n");
        row("chunks in 1.0", "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n");
        row("a space before the colon", post + "Content-Length : 0\r\n\r\n");
        row("a folded header", post + "X-A: b\r\n Content-Length: 5\r\n\r\n");
        row("a bare line feed", post + "X-A: b\nContent-Length: 5\r\n\r\n");
        row("a bare carriage return", post + "X-A: b\rContent-Length: 5\r\n\r\n");
        row("a zero byte", post + "X-A: b" + '\0' + "c\r\n\r\n");
        row("no host", "GET / HTTP/1.1\r\n\r\n");
        row("two hosts", post + "Host: other.test\r\n\r\n");
        row("a whole URL", "GET http://other.test/ HTTP/1.1\r\nHost: shop.test\r\n\r\n");
        row("CONNECT", "CONNECT other.test:443 HTTP/1.1\r\nHost: shop.test\r\n\r\n");
        row("a fragment", "GET /a#/../b HTTP/1.1\r\nHost: shop.test\r\n\r\n");
        row("a WebSocket with a body", post + "Upgrade: websocket\r\nContent-Length: 1\r\n\r\nx");
        row("a chunk's size in words", chunked + "\r\n0x1\r\na\r\n0\r\n\r\n");
        row("a chunk that is too long", chunked + "\r\n1\r\nabc\r\n0\r\n\r\n");
        row("a line feed in a chunk's line", chunked + "\r\n1;a\nb\r\nc\r\n0\r\n\r\n");
        row("a host in the trailers", chunked + "\r\n0\r\nHost: other.test\r\n\r\n");
        row("an endless head", post + "X-A: " + QByteArray(70'000, 'a'));
        row("an endless chunk's line", chunked + "\r\n1;" + QByteArray(70'000, 'a'));
    }

    void anAmbiguousRequestIsRefused()
    {
        QFETCH(const QByteArray, bytes);
        Served served;
        served.raw.pipe->write(bytes.toStdString());
        QVERIFY(served.until([&] { return served.raw.ended; }));
        QVERIFY(served.raw.received.starts_with("HTTP/1.1 400 "));
        QVERIFY(!served.server.malformed.empty());
        QVERIFY(served.raw.received.find(served.server.malformed) != std::string::npos);
        for (const Seen& seen : served.server.seen)
            QVERIFY(!seen.trailers);
    }

    void whereTheBytesAreCutChangesNothing()
    {
        const std::string bytes =
            "POST /a HTTP/1.1\r\nHost: shop.test\r\nTransfer-Encoding: Chunked\r\n\r\n"
            "3;x=y\r\nabc\r\nA\r\n0123456789\r\n0\r\nX-Sum: 7\r\n\r\n"
            "\r\nPOST /b HTTP/1.1\r\nhost: shop.test\r\ntransfer-encoding: chunked\r\n\r\n0\r\n\r\n"
            "PUT /c HTTP/1.1\r\nHOST: shop.test\r\nContent-Length: 2\r\n\r\nhi";
        for (unsigned seed = 0; seed < 40; ++seed) {
            std::mt19937 random{seed};
            Served served;
            std::vector<std::string> bodies;
            const auto answerWhatIsWhole = [&] {
                if (served.server.hasWhole(bodies.size() + 1)) {
                    bodies.push_back(served.server.seen.back().body);
                    served.server.seen.back().answer("ok");
                }
                return bodies.size() == 3;
            };
            for (std::size_t place = 0, size = 0; place < bytes.size(); place += size) {
                size = 1 + random() % (seed + 1);
                served.raw.pipe->write(bytes.substr(place, size));
                served.settle();
                answerWhatIsWhole();
            }
            QVERIFY(served.until(answerWhatIsWhole));
            QCOMPARE(bodies, (std::vector<std::string>{"abc0123456789", "", "hi"}));
            QVERIFY(served.server.seen.front().trailers == (Headers{{"X-Sum", "7"}}));
        }
    }

    void aPipelinedRequestWaitsItsTurn()
    {
        Served served;
        const std::string request = "GET / HTTP/1.1\r\nHost: shop.test\r\n\r\n";
        served.raw.pipe->write(request + request);
        served.settle();
        QCOMPARE(served.server.seen.size(), 1U);
        served.server.seen.back().answer("one");
        QVERIFY(served.until([&] { return served.server.hasWhole(2); }));
    }

    void anOldClientGetsNoChunks()
    {
        Served served;
        served.raw.pipe->write("GET / HTTP/1.0\r\n\r\n");
        served.raw.pipe->finish();
        QVERIFY(served.until([&] { return served.server.hasWhole(1); }));
        Exchange& exchange = *served.server.seen.back().exchange;
        exchange.respond({{}, 100, "Continue"});
        exchange.respond({{{{"X-Case", "Kept"}}, true}, 200, "OK"});
        exchange.write("plain");
        exchange.finish();
        QVERIFY(served.until([&] { return served.raw.ended; }));
        QCOMPARE(served.raw.received,
                 "HTTP/1.1 200 OK\r\nX-Case: Kept\r\nConnection: close\r\n\r\nplain");
    }

    void onlyAWebSocketUpgradeIsPassedOn()
    {
        Served served;
        served.raw.pipe->write("GET / HTTP/1.1\r\nHost: shop.test\r\nConnection: Upgrade\r\n"
                               "Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n");
        QVERIFY(served.until([&] { return served.server.hasWhole(1); }));
        const Request& request = served.server.seen.back().request;
        QVERIFY(!request.webSocket && request.headers.empty());
    }

    void framesPassBothWaysAfterAnUpgrade()
    {
        Served served;
        served.raw.pipe->write(std::string{upgradeRequest} + "early");
        served.settle();
        Seen& socket = served.server.seen.back();
        QVERIFY(socket.request.webSocket && socket.body.empty());
        socket.exchange->respond({{{}, true}, 101, "Switching"});
        socket.exchange->write("down");
        QVERIFY(served.until([&] { return served.raw.received.ends_with("down"); }));
        QCOMPARE(served.raw.received, std::string{upgradeResponse} + "down");
        served.raw.pipe->write(" up");
        served.raw.pipe->finish();
        QVERIFY(served.until([&] { return socket.trailers.has_value(); }));
        QCOMPARE(socket.body, "early up");
        socket.exchange->finish();
        QVERIFY(served.until([&] { return served.raw.ended && !served.server.connection; }));
    }

    void whatFollowsARefusedUpgradeIsARequestOfItsOwn()
    {
        Served served;
        served.raw.pipe->write(std::string{upgradeRequest}
                               + "DELETE /all HTTP/1.1\r\nHost: shop.test\r\n\r\n");
        served.settle();
        served.server.seen.back().answer("no", 404);
        QVERIFY(served.until([&] { return served.server.hasWhole(2); }));
        QVERIFY(served.server.seen.front().body.empty());
        QCOMPARE(served.server.seen.back().request.method, "DELETE");
    }

    void noFrameIsSentUnlessTheServerAgrees()
    {
        for (const bool agrees : {true, false}) {
            Called called;
            Seen& call = called.client.send({{}, "GET", "/live", "shop.test", "", true});
            call.exchange->write("frame");
            QVERIFY(called.isAsked());
            called.raw.pipe->write(agrees ? std::string{upgradeResponse} + "back"
                                          : "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nback");
            QVERIFY(called.until([&] { return call.body == "back"; }));
            called.settle();
            QCOMPARE(called.raw.received, upgradeRequest + std::string{agrees ? "frame" : ""});
        }
    }

    void anAmbiguousResponseFails_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QByteArray ok = "HTTP/1.1 200 OK\r\n";
        QTest::newRow("length and chunks")
            << ok + "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n";
        QTest::newRow("two lengths") << ok + "Content-Length: 0\r\nContent-Length: 1\r\n\r\n";
        QTest::newRow("an upgrade unasked") << QByteArray{upgradeResponse};
        QTest::newRow("endless interim responses")
            << QByteArray{"HTTP/1.1 102 Processing\r\n\r\n"}.repeated(200);
    }

    void anAmbiguousResponseFails()
    {
        QFETCH(const QByteArray, bytes);
        Called called;
        const Seen& call = called.client.ask();
        QVERIFY(called.isAsked());
        called.raw.pipe->write(bytes.toStdString());
        QVERIFY(called.until([&] { return !call.failure.empty() && called.raw.ended; }));
        QCOMPARE(call.failure, called.client.malformed);
        QVERIFY(!call.trailers);
    }

    void onlyABodyWithNoLengthEndsWithItsConnection()
    {
        for (const std::string framing :
             {"", "Content-Length: 99\r\n", "Transfer-Encoding: chunked\r\n"}) {
            Called called;
            const Seen& call = called.client.ask();
            QVERIFY(called.isAsked());
            called.raw.pipe->write("HTTP/1.1 200 OK\r\n" + framing + "\r\nff\r\nsome");
            called.raw.pipe->finish();
            QVERIFY(called.until([&] { return call.trailers || !call.failure.empty(); }));
            QCOMPARE(call.trailers.has_value(), framing.empty());
        }
    }

    void aSecondResponseIsNotTakenForTheNextRequest()
    {
        Called called;
        const Seen& first = called.client.ask();
        const Seen& second = called.client.ask("GET", "/second");
        QVERIFY(called.isAsked());
        const std::string response = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
        called.raw.pipe->write(response + response);
        QVERIFY(called.until([&] { return first.trailers && !second.failure.empty(); }));
        QVERIFY(second.responses.empty());
    }
};

QTEST_GUILESS_MAIN(Http1FramingTest)
#include "Http1FramingTest.moc"
