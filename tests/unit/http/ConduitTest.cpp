#include "engine/inspect/Conduit.h"
#include "engine/inspect/Opening.h"
#include "tests/unit/http/Ends.h"

#include <QTest>

using namespace cordon;
using namespace cordon::test;

namespace {

/// What the test's filter does, and what it saw.
struct Script {
    bool holds = false;
    bool throws = false;
    /// Once a request is held.
    std::function<void(bool approved)> answer;
    std::vector<Outcome> outcomes;
};

class ScriptedFilter final : public Filter {
public:
    explicit ScriptedFilter(Script& script) : m_script{script} {}

    void onRequest(Request request) override
    {
        if (m_script.throws)
            throw Error{ErrorCode::System, "the filter broke"};
        if (!m_script.holds) {
            Filter::onRequest(std::move(request));
            return;
        }
        askForBody();
        hold(Wait::ForUser);
        m_script.answer = later([this, request](bool approved) {
            if (!approved)
                refuse("The user said no.");
            Filter::onRequest(request);
            resume();
        });
    }

    void onOver(const Outcome& outcome) override { m_script.outcomes.push_back(outcome); }

private:
    Script& m_script;
};

const AuthorityFiles& sandboxAuthority()
{
    static const AuthorityFiles files = makeAuthority("Sandbox");
    return files;
}

const AuthorityFiles& publicAuthority()
{
    static const AuthorityFiles files = makeAuthority("Public");
    return files;
}

/// A guest, a conduit to shop.test:443, and the server's end of each connection that it made.
struct Route : Wire {
    explicit Route(Conduit::Mode mode = Conduit::Mode::Strict)
    {
        const auto makeFilters = [this](const Destination&, const Request&) {
            Filters filters;
            filters.push_back(std::make_unique<ScriptedFilter>(script));
            return filters;
        };
        const auto redial = [this](const auto& done) {
            loop.post([this, done] { done(dial(), ""); });
        };
        conduit.emplace(
            inspection, Endpoint{"shop.test", 443}, mode, std::move(far), dial(),
            Conduit::Handlers{makeFilters, redial, [this] { unread = true; },
                              [this](const std::string& why) { refusals.push_back(why); },
                              [this] { conduit.reset(); }});
    }

    std::unique_ptr<Pipe> dial()
    {
        auto [ours, theirs] = makeSocketPair();
        dialled.push_back(socketPipe(loop, std::move(theirs)));
        return socketPipe(loop, std::move(ours));
    }

    std::unique_ptr<Pipe> takeDialled()
    {
        until([&] { return !dialled.empty(); });
        auto pipe = std::move(dialled.at(0));
        dialled.erase(dialled.begin());
        return pipe;
    }

    /// Answers the next connection, over TLS.
    void listen(HttpVersion version, const std::string& host = "shop.test")
    {
        const auto serve = [this, version](const Handshake& handshake) {
            if (handshake.failure.empty())
                server.emplace(loop, version, std::move(serverPipe));
        };
        serverPipe = internet.accept(takeDialled(), "", host, protocolOf(version), serve);
    }

    Handshake greet(const std::string& name, const std::string& trusted,
                    const std::vector<std::string>& protocols = {"h2", "http/1.1"})
    {
        std::optional<Handshake> result;
        near = TlsClient{loop, "/nonexistent", trusted}.connect(
            std::move(near), name, protocols, [&](const Handshake& end) { result = end; });
        until([&] { return result.has_value(); });
        return result.value();
    }

    bool connect(HttpVersion version, const std::string& serverHost = "shop.test")
    {
        listen(version, serverHost);
        const Handshake handshake = greet("shop.test", sandboxAuthority().certificate);
        client.emplace(loop, handshake.protocol == "h2" ? HttpVersion::Two : HttpVersion::One,
                       std::move(near));
        return handshake.failure.empty();
    }

    Seen* arrival(std::size_t count = 1)
    {
        return until([&] { return server && server->hasWhole(count); }) ? &server->seen.back()
                                                                        : nullptr;
    }

    int statusOf(const Seen& call)
    {
        until([&] { return call.trailers || !call.failure.empty(); });
        return call.trailers ? call.responses.back().status : 0;
    }

    TlsServer tlsServer{loop, sandboxAuthority()};
    TlsClient tlsClient{loop, "/nonexistent", publicAuthority().certificate};
    TlsServer internet{loop, publicAuthority()};
    Inspection inspection{loop, tlsServer, tlsClient};
    Script script;
    std::vector<std::unique_ptr<Pipe>> dialled;
    std::vector<std::string> refusals;
    bool unread = false;
    std::optional<Conduit> conduit;
    std::unique_ptr<Pipe> serverPipe;
    std::optional<Server> server;
    std::optional<Client> client;
};

constexpr std::array versions{HttpVersion::One, HttpVersion::Two};

} // namespace

class ConduitTest : public QObject {
    Q_OBJECT

private slots:
    void relaysInTheVersionThatTheServerChose()
    {
        for (const HttpVersion version : versions) {
            Route route;
            QVERIFY(route.connect(version));
            const std::string up = noise(2'000'000, 1);
            const std::string down = noise(3'000'000, 2);
            Seen& call = route.client->upload(up.size());
            call.exchange->write(up);
            call.exchange->finish();
            Seen* served = route.arrival();
            QVERIFY(served && served->body == up);
            served->answer(down, 201);
            QCOMPARE(route.statusOf(call), 201);
            QVERIFY(call.body == down && !route.unread);
            const Outcome& outcome = route.script.outcomes.at(0);
            QVERIFY(outcome.result == Outcome::Result::Answered && outcome.status == 201);
            QVERIFY(outcome.bytesSent == up.size() && outcome.bytesReceived == down.size());

            route.client.reset();
            QVERIFY(route.until([&] { return !route.conduit && !route.server->connection; }));
            QCOMPARE(route.inspection.openRequests, 0U);
        }
    }

    void aGreetingForAnotherHostSendsNothing()
    {
        for (const auto mode : {Conduit::Mode::Strict, Conduit::Mode::PassThrough}) {
            Route route{mode};
            const RawEnd server{route.takeDialled()};
            QVERIFY(route.greet("other.test", "").failure.find("access denied")
                    != std::string::npos);
            QVERIFY(route.until([&] { return server.ended && !route.conduit; }));
            QCOMPARE(server.received, "");
            QVERIFY(route.refusals.at(0).ends_with("names other.test"));
        }
    }

    void aLaterRequestForAnotherHostIsNotSent()
    {
        for (const HttpVersion version : versions) {
            Route route;
            QVERIFY(route.connect(version));
            const Seen& first = route.client->ask();
            QVERIFY(route.arrival());
            route.server->seen.back().answer("fine");
            QCOMPARE(route.statusOf(first), 200);
            Seen& second = route.client->send({{}, "GET", "/", "other.test"});
            second.exchange->finish();
            QCOMPARE(route.statusOf(second), 403);
            QVERIFY(second.body.find(route.refusals.at(0)) != std::string::npos);
            QCOMPARE(route.server->seen.size(), 1U);
        }
    }

    void theHostCheckedIsTheHostSent()
    {
        const Endpoint shop{"shop.test", 443};
        QVERIFY(checkedAuthority("Shop.TEST.", shop) == "shop.test");
        QVERIFY(checkedAuthority("SHOP.test:443", shop) == "shop.test:443");
        QVERIFY(checkedAuthority("", {"shop.test", 8080}) == "shop.test:8080");
        QVERIFY(checkedAuthority("[2001:DB8:0::1]", {"2001:db8::1", 443}) == "[2001:db8::1]");
        for (const char* other :
             {"shop.test:444", "shop.test:443:443", "shop.test@other.test", "other.test@shop.test",
              "shop.test/x", "a.shop.test", ":443", "[shop.test]"})
            QVERIFY2(!checkedAuthority(other, shop), other);
    }

    void aServerThatIsNotVerifiedGetsNoRequest()
    {
        Route route;
        QVERIFY(route.connect(HttpVersion::One, "impostor.test"));
        const Seen& call = route.client->ask();
        QCOMPARE(route.statusOf(call), 502);
        QVERIFY(call.body.find("its certificate is not trusted") != std::string::npos);
        QVERIFY(!route.server);
    }

    void aHeldRequestIsSentOnlyOnceApproved()
    {
        for (const HttpVersion version : versions) {
            for (const bool approved : {true, false}) {
                Route route;
                route.script.holds = true;
                QVERIFY(route.connect(version));
                Seen& call = route.client->send(
                    {{{{"expect", "100-continue"}}, true}, "POST", "/", "shop.test"});
                QVERIFY(route.until([&] { return !call.responses.empty(); }));
                call.exchange->write(std::string(1'000'000, 'b'));
                call.exchange->finish();
                route.settle();
                QVERIFY(route.server.value().seen.empty());

                route.script.answer(approved);
                if (approved) {
                    QVERIFY(route.arrival());
                    QCOMPARE(route.server->seen.back().body.size(), 1'000'000U);
                    route.server->seen.back().answer("done");
                }
                QCOMPARE(route.statusOf(call), approved ? 200 : 403);
                QCOMPARE(call.body, approved ? "done" : "The user said no.\n");
                QCOMPARE(route.server->seen.size(), approved ? 1U : 0U);
            }
        }
    }

    void aRequestThatItsClientGaveUpIsNeverSent()
    {
        for (const HttpVersion version : versions) {
            Route route;
            route.script.holds = true;
            QVERIFY(route.connect(version));
            route.client->ask("DELETE");
            QVERIFY(route.until([&] { return route.script.answer != nullptr; }));
            route.client->seen.clear();
            QVERIFY(route.until([&] { return !route.script.outcomes.empty(); }));
            route.script.answer(true);
            route.settle();
            QVERIFY(route.server.value().seen.empty());
            QVERIFY(route.script.outcomes.at(0).result == Outcome::Result::Failed);
        }
    }

    void aServerThatLeftDuringAHoldIsDialledAgain()
    {
        for (const HttpVersion version : versions) {
            Route route;
            route.script.holds = true;
            QVERIFY(route.connect(version));
            const Seen& call = route.client->ask("DELETE");
            QVERIFY(route.until([&] { return route.script.answer && route.server; }));
            route.server.reset();
            route.settle();
            route.script.answer(true);
            route.listen(version);
            QVERIFY(route.arrival());
            route.server->seen.back().answer("gone");
            QCOMPARE(route.statusOf(call), 200);
        }
    }

    void aFilterThatThrowsSendsNothing()
    {
        Route route;
        route.script.throws = true;
        QVERIFY(route.connect(HttpVersion::Two));
        QCOMPARE(route.statusOf(route.client->ask()), 502);
        QVERIFY(route.server.value().seen.empty());
    }

    void aResponseThatIsCutShortNeverLooksWhole()
    {
        for (const HttpVersion version : versions) {
            Route route;
            QVERIFY(route.connect(version));
            const Seen& call = route.client->ask();
            QVERIFY(route.arrival());
            route.server->seen.back().exchange->respond({{{}, true}, 200});
            route.server->seen.back().exchange->write("half");
            QVERIFY(route.until([&] { return call.body == "half"; }));
            route.server.reset();
            QCOMPARE(route.statusOf(call), 0);
        }
    }

    void requestsPastTheLimitAreRefused()
    {
        Route route;
        route.inspection.openRequests = Inspection::maxOpenRequests;
        QVERIFY(route.connect(HttpVersion::Two));
        QCOMPARE(route.statusOf(route.client->ask()), 429);
    }

    void aWebSocketPassesBothWays()
    {
        Route route;
        QVERIFY(route.connect(HttpVersion::One));
        Seen& call = route.client->send({{}, "GET", "/live", "shop.test", "", true});
        QVERIFY(route.until([&] { return route.server && !route.server->seen.empty(); }));
        Seen& served = route.server->seen.back();
        served.exchange->respond({{{}, true}, 101});
        served.exchange->write("ping");
        QVERIFY(route.until([&] { return call.body == "ping"; }));
        call.exchange->write("pong");
        call.exchange->finish();
        QVERIFY(route.arrival());
        QCOMPARE(served.body, "pong");
        served.exchange->finish();
        QCOMPARE(route.statusOf(call), 101);
    }

    void passThroughShowsTheServersOwnCertificate()
    {
        Route route{Conduit::Mode::PassThrough};
        route.listen(HttpVersion::Two);
        QCOMPARE(route.greet("shop.test", publicAuthority().certificate).failure, "");
        QVERIFY(route.unread);
    }

    void otherProtocolsPassOnlyWhereNoRuleReadsRequests()
    {
        for (const auto mode : {Conduit::Mode::Strict, Conduit::Mode::Lenient}) {
            for (const bool serverFirst : {true, false}) {
                Route route{mode};
                const RawEnd server{route.takeDialled()};
                const RawEnd guest{std::move(route.near)};
                const RawEnd& speaker = serverFirst ? server : guest;
                const RawEnd& hearer = serverFirst ? guest : server;
                speaker.pipe->write("SSH-2.0-test\r\n\r\n");
                speaker.pipe->finish();
                route.settle();
                const bool passes = mode == Conduit::Mode::Lenient;
                QCOMPARE(hearer.received, passes ? "SSH-2.0-test\r\n\r\n" : "");
                QCOMPARE(route.unread, passes);
                QCOMPARE(route.refusals.empty(), passes || serverFirst);
                hearer.pipe->finish();
                QVERIFY(route.until([&] { return !route.conduit; }));
            }
        }
    }

    void httpInDisguiseDoesNotPassAsPlainTcp()
    {
        for (const std::string line :
             {"\r\n\nPOST /x HTTP/1.1\r\n", " post\t/x hTTp/1.0000000001 \n", "FROB\r/x HTTP/1.1\r",
              "\nPRI * HTTP/2.0\r\n"}) {
            for (const std::size_t piece : {line.size(), std::size_t{1}}) {
                Route route{Conduit::Mode::Lenient};
                const RawEnd server{route.takeDialled()};
                const RawEnd guest{std::move(route.near)};
                for (std::size_t at = 0; at < line.size(); at += piece) {
                    guest.pipe->write(line.substr(at, piece));
                    route.settle();
                }
                QVERIFY(route.until([&] { return !route.conduit; }));
                QVERIFY(server.received.size() < line.size() && route.refusals.size() == 1);
            }
        }
    }

    void tlsInDisguiseGetsNoAnswer()
    {
        Route route{Conduit::Mode::Lenient};
        const RawEnd server{route.takeDialled()};
        const RawEnd guest{std::move(route.near)};
        guest.pipe->write("\x80\x2e\x01\x03\x03"); // A greeting in the manner of SSL 2.
        route.settle();
        server.pipe->write("\x16\x03\x03");
        QVERIFY(route.until([&] { return guest.ended; }));
        QVERIFY(guest.received.empty() && route.refusals.size() == 1);
    }

    void tlsThatCarriesNoHttpIsRefused()
    {
        Route route{Conduit::Mode::Lenient};
        const RawEnd server{route.takeDialled()};
        QVERIFY(!route.greet("shop.test", "", {"postgresql"}).failure.empty());
        QVERIFY(route.until([&] { return server.ended; }));
        QVERIFY(server.received.empty() && route.refusals.size() == 1);
    }

    void plainHttpIsInspectedToo()
    {
        for (const HttpVersion version : versions) {
            Route route;
            route.server.emplace(route.loop, version, route.takeDialled());
            route.client.emplace(route.loop, version, std::move(route.near));
            const Seen& call = route.client->ask();
            QVERIFY(route.arrival());
            route.server->seen.back().answer("plain");
            QCOMPARE(route.statusOf(call), 200);
            QCOMPARE(route.script.outcomes.size(), 1U);
        }
    }
};

QTEST_GUILESS_MAIN(ConduitTest)
#include "ConduitTest.moc"
