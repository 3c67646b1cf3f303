#include "tests/unit/http/Ends.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

HttpVersion currentVersion()
{
    QFETCH_GLOBAL(const int, version);
    return version == 1 ? HttpVersion::One : HttpVersion::Two;
}

struct Pair : Wire {
    explicit Pair(HttpVersion version = currentVersion())
        : client{loop, version, std::move(near)}, server{loop, version, std::move(far)}
    {
    }

    Client client;
    Server server;

    bool arrives(std::size_t count = 1)
    {
        return until([&] { return server.seen.size() == count; });
    }
    bool ends(const Seen& seen)
    {
        return until([&] { return seen.trailers || !seen.failure.empty(); }) && seen.trailers;
    }

    /// Writes for as long as the queue empties, and returns how much that was.
    std::size_t flood(Exchange& exchange, const std::string& piece, std::size_t maxBytes)
    {
        std::size_t written = 0;
        for (; exchange.queued() == 0 && written < maxBytes; written += piece.size()) {
            exchange.write(piece);
            settle();
        }
        return written;
    }
};

} // namespace

/// What both versions promise.
class HttpTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("version");
        QTest::newRow("HTTP/1.1") << 1;
        QTest::newRow("HTTP/2") << 2;
    }

    void carriesMessagesUnchanged()
    {
        Pair pair;
        const Headers headers{{"x-b", "1"}, {"x-a", "caf\xc3\xa9"}, {"x-b", ""}};
        const std::string up = noise(3'000'000, 1);
        const std::string down = noise(5'000'000, 2);
        Seen& call =
            pair.client.send({{headers, true, up.size()}, "PUT", "/a%2F?b=c", "shop.test"});
        call.exchange->write(up);
        call.exchange->finish();
        QVERIFY(pair.until([&] { return pair.server.hasWhole(1); }));
        Seen& served = pair.server.seen.front();
        QCOMPARE(served.request.method, "PUT");
        QCOMPARE(served.request.target, "/a%2F?b=c");
        QCOMPARE(served.request.authority, "shop.test");
        QVERIFY(served.request.headers == headers && served.request.length == up.size());
        QVERIFY(served.body == up);

        served.exchange->respond({{}, 103});
        served.exchange->respond({{headers, true}, 201});
        served.exchange->write(down);
        served.exchange->finish({{"grpc-status", "0"}});
        served.exchange.reset();
        QVERIFY(pair.ends(call));
        QCOMPARE(call.responses.size(), 2U);
        QCOMPARE(call.responses[0].status, 103);
        QCOMPARE(call.responses[1].status, 201);
        QVERIFY(call.responses[1].headers == headers && call.body == down);
        QVERIFY(call.trailers == (Headers{{"grpc-status", "0"}}));
    }

    void eachEventPassesBeforeTheNextIsWritten()
    {
        Pair pair;
        const Seen& call = pair.client.ask();
        QVERIFY(pair.arrives());
        Exchange& events = *pair.server.seen.front().exchange;
        events.respond({{{}, true}, 200});
        QVERIFY(pair.until([&] { return !call.responses.empty(); }));
        for (const std::string event : {"data: 1\n\n", "data: 2\n\n"}) {
            events.write(event);
            QVERIFY(pair.until([&] { return call.body.ends_with(event); }));
        }
        QVERIFY(!call.trailers);
    }

    void eachResponseReachesItsOwnRequest()
    {
        Pair pair;
        for (int number = 0; number < 100; ++number)
            pair.client.ask("GET", '/' + std::to_string(number));
        for (std::size_t count = 1; count <= 100; ++count) {
            QVERIFY(pair.until([&] { return pair.server.seen.size() >= count; }));
            Seen& served = *std::next(pair.server.seen.begin(), static_cast<long>(count - 1));
            served.answer(served.request.target);
        }
        int number = 0;
        for (const Seen& call : pair.client.seen) {
            QVERIFY(pair.ends(call));
            QCOMPARE(call.body, '/' + std::to_string(number++));
        }
    }

    void theAnswerToAHeadKeepsItsLength()
    {
        Pair pair;
        const Seen& head = pair.client.ask("HEAD");
        QVERIFY(pair.arrives());
        pair.server.seen.back().exchange->respond({{{}, false, 77}, 200});
        pair.server.seen.back().exchange->finish();
        QVERIFY(pair.ends(head));
        QVERIFY(head.responses.at(0).length == 77U && !head.responses.at(0).hasBody);

        const Seen& next = pair.client.ask();
        QVERIFY(pair.arrives(2));
        pair.server.seen.back().answer("next");
        QVERIFY(pair.ends(next));
        QCOMPARE(next.body, "next");
    }

    void anUploadWaitsForItsReader()
    {
        Pair pair;
        pair.server.reading = false;
        Seen& call = pair.client.upload();
        QVERIFY(pair.arrives());
        const std::size_t written = pair.flood(*call.exchange, noise(64 << 10, 3), 32 << 20);
        Seen& served = pair.server.seen.front();
        QVERIFY2(written < (2 << 20), std::to_string(written).c_str());
        QVERIFY(served.body.empty());

        call.exchange->finish();
        served.exchange->setReading(true);
        QVERIFY(pair.ends(served));
        QCOMPARE(served.body.size(), written);
    }

    void aDownloadWaitsForItsReader()
    {
        Pair pair;
        Seen& call = pair.client.ask();
        call.exchange->setReading(false);
        QVERIFY(pair.arrives());
        Exchange& served = *pair.server.seen.front().exchange;
        served.respond({{{}, true}, 200});
        const std::size_t written = pair.flood(served, noise(64 << 10, 4), 32 << 20);
        QVERIFY2(written < (3 << 20), std::to_string(written).c_str());

        served.finish();
        call.exchange->setReading(true);
        QVERIFY(pair.ends(call));
        QCOMPARE(call.body.size(), written);
    }

    void aWholeResponseOutlivesItsConnection()
    {
        Pair pair;
        Seen& call = pair.client.ask();
        call.exchange->setReading(false);
        QVERIFY(pair.arrives());
        pair.server.seen.front().answer("all of it");
        pair.settle();
        pair.server.connection.reset();
        QVERIFY(pair.until([&] { return !pair.client.connection; }));
        call.exchange->setReading(true);
        QVERIFY(pair.ends(call));
        QCOMPARE(call.body, "all of it");
    }

    void anAbandonedUploadNeverLooksWhole()
    {
        Pair pair;
        Seen& call = pair.client.upload();
        call.exchange->write("half");
        QVERIFY(pair.arrives());
        call.exchange.reset();
        const Seen& served = pair.server.seen.front();
        QVERIFY(!pair.ends(served) && !served.failure.empty());
    }

    void anAbandonedResponseNeverLooksWhole()
    {
        Pair pair;
        const Seen& call = pair.client.ask();
        QVERIFY(pair.arrives());
        Seen& served = pair.server.seen.front();
        served.exchange->respond({{{}, true}, 200});
        served.exchange->write("half");
        QVERIFY(pair.until([&] { return call.body == "half"; }));
        served.exchange.reset();
        QVERIFY(!pair.ends(call) && !call.failure.empty());
    }

    void aBodyOfTheWrongLengthNeverLooksWhole()
    {
        for (const std::string body : {"123", "12345"}) {
            Pair pair;
            Seen& call = pair.client.upload(4);
            QVERIFY(pair.arrives());
            call.exchange->write(body);
            call.exchange->finish();
            const Seen& served = pair.server.seen.front();
            QVERIFY(!pair.ends(served) && !served.failure.empty());
        }
    }

    void aRefusalReachesAClientThatIsStillSending()
    {
        Pair pair;
        pair.server.reading = false;
        Seen& call = pair.client.upload();
        call.exchange->write(noise(4 << 20, 5));
        QVERIFY(pair.arrives());
        pair.server.seen.front().answer("no", 403);
        pair.server.seen.front().exchange.reset();
        QVERIFY(pair.ends(call));
        QCOMPARE(call.responses.at(0).status, 403);
        QCOMPARE(call.body, "no");
    }

    void aServerLearnsThatTheClientGaveUp()
    {
        Pair pair;
        pair.server.reading = false;
        pair.client.ask();
        QVERIFY(pair.arrives());
        pair.client.seen.clear();
        const Seen& served = pair.server.seen.front();
        QVERIFY(pair.until([&] { return served.hungUp || !served.failure.empty(); }));
    }

    void textThatWouldLeaveItsLineIsNotSent()
    {
        Pair pair;
        const std::vector<Request> unsound{
            {{{{"x-key", "a\r\nx-other: b"}}}, "GET", "/", "shop.test"},
            {{{{"Transfer-Encoding", "chunked"}}}, "GET", "/", "shop.test"},
            {{{{"x key", "a"}}}, "GET", "/", "shop.test"},
            {{}, "GET", "/ HTTP/1.1\r\n", "shop.test"},
            {{}, "GET /", "/", "shop.test"},
            {{}, "GET", "/", "shop.test\r\nx: y"}};
        for (const Request& request : unsound)
            QVERIFY_THROWS_EXCEPTION(Error, pair.client.send(request));
        pair.settle();
        QVERIFY(pair.server.seen.empty());
    }

    void headersPastTheLimitAreRefused()
    {
        Pair pair;
        const Headers headers(1000, {"x-filler", std::string(40, 'a') + std::string(30, 'b')});
        Seen& call = pair.client.send({{headers}, "GET", "/", "shop.test"});
        call.exchange->finish();
        QVERIFY(pair.until([&] { return call.trailers || !call.failure.empty(); }));
        QVERIFY(call.responses.empty() || call.responses[0].status == 400);
        QVERIFY(pair.server.seen.empty());
    }

    void aHeldRequestDelaysNoOtherInHttp2()
    {
        Pair pair{HttpVersion::Two};
        pair.server.reading = false;
        for (int count = 0; count < 100; ++count)
            pair.client.upload().exchange->write(std::string(300'000, 'h'));
        QVERIFY(pair.arrives(100));
        pair.server.reading = true;
        Seen& call = pair.client.upload();
        call.exchange->write(std::string(1'000'000, 'p'));
        call.exchange->finish();
        QVERIFY(pair.until([&] { return pair.server.hasWhole(101); }));
        QCOMPARE(pair.server.seen.back().body.size(), 1'000'000U);
    }

    void noiseEndsTheConnection()
    {
        for (unsigned seed = 0; seed < 50; ++seed) {
            Wire wire;
            const RawEnd raw{std::move(wire.near)};
            const Server server{wire.loop, currentVersion(), std::move(wire.far)};
            if (seed % 2 == 0)
                raw.pipe->write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
            raw.pipe->write(noise(5000, seed));
            raw.pipe->finish();
            QVERIFY(wire.until([&] { return !server.connection; }));
            QVERIFY(server.seen.empty());
        }
    }
};

QTEST_GUILESS_MAIN(HttpTest)
#include "HttpTest.moc"
