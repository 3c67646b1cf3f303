// The limits of the network gate's filters, and of what it serves from the host.

#include "engine/actions/Actions.h"
#include "engine/placeholders/ScopeFilter.h"
#include "engine/scan/Scanning.h"
#include "engine/ssh/AgentFilter.h"
#include "engine/ssh/AgentProtocol.h"
#include "engine/ssh/GitOverSsh.h"
#include "engine/wire/Packet.h"
#include "engine/wire/Protocol.h"
#include "tests/unit/limits/Edge.h"
#include "tests/unit/scan/Gate.h"

using namespace cordon;
using namespace cordon::test;
using namespace std::string_literals;

namespace {

const std::string ping = dumpJson({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "ping"}});
const std::string pong = dumpJson({{"jsonrpc", "2.0"}, {"id", 1}, {"result", "pong"}});

/// Posts JSON, and waits until the server or the user has it.
Trip& postJson(Gate& gate, const std::string& host, const std::string& target,
               const std::string& body)
{
    Trip& trip = gate.post(target, body, {{"Content-Type", "application/json"}}, host);
    gate.wire.until([&] { return trip.reachedServer() || !gate.desk.asked.empty(); });
    return trip;
}

std::string queryOf(std::size_t size)
{
    return padded(dumpJson({{"query", "{repository(owner: \"acme\", name: \"shop\") {id}}"}}), size,
                  ' ');
}

/// What the user is asked about a request. Empty if it passes.
QString promptFor(const std::string& host, const std::string& target, const std::string& body)
{
    const Traffic traffic;
    Gate gate;
    gate.inspector = makeActionInspector(gate.wire.loop, gate.desk, traffic, {});
    postJson(gate, host, target, body);
    return gate.desk.asked.empty() ? "" : gate.desk.asked.front().question.summary.c_str();
}

/// Takes each request to carry a token, in a workspace whose remote is acme/shop.
struct TokenScope final : Inspector {
    explicit TokenScope(Overseer& itsOverseer) : overseer{itsOverseer} {}

    std::unique_ptr<Filter> filterFor(const Request& /*request*/,
                                      const PassagePtr& passage) override
    {
        return std::make_unique<ScopeFilter>(overseer, passage,
                                             GitHost::at(traffic, passage->line.endpoint).value(),
                                             std::vector<const HeldSecret*>{&token}, numbers);
    }

    Overseer& overseer;
    Traffic traffic{.remotes = {{{"github.com", 443}, "acme/shop"}}};
    SecretBinding binding{.name = "GITHUB_TOKEN"};
    HeldSecret token{&binding, "placeholder"};
    ScopeFilter::Numbers numbers;
};

/// Answers no question, and each call with a socket to a program that the test plays.
struct Launcher final : Overseer {
    explicit Launcher(Loop& itsLoop) : loop{itsLoop} {}

    Ticket ask(Question /*question*/, std::function<void(const Consent&)> /*onAnswer*/) override
    {
        ++questions;
        return std::make_shared<char>();
    }
    Ticket call(const std::string& /*method*/, Json /*params*/, Result onResult) override
    {
        Ticket ticket = std::make_shared<char>();
        loop.post([this, onResult = std::move(onResult), wanted = std::weak_ptr{ticket}] {
            if (wanted.expired())
                return;
            auto sockets = makeSocketPair();
            programs.emplace_back(socketPipe(loop, std::move(sockets.first)));
            onResult(Json::object(), std::move(sockets.second), nullptr);
        });
        return ticket;
    }
    void listen(const std::string&, std::function<void(const Json&)>) override {}
    void record(Json /*event*/) override {}
    void tell(const std::string& /*notice*/) override {}

    Loop& loop;
    int questions = 0;
    std::list<RawEnd> programs;
};

/// A service of the host's, and a guest's connections to it.
struct Visit : Wire {
    std::unique_ptr<Pipe> connect()
    {
        auto sockets = makeSocketPair();
        service->serve({"docs.mcp.cordon.internal", 80}, "curl",
                       socketPipe(loop, std::move(sockets.second)));
        return socketPipe(loop, std::move(sockets.first));
    }

    /// On a new connection.
    const RawEnd& send(const std::string& bytes)
    {
        const RawEnd& end = ends.emplace_back(connect());
        end.pipe->write(bytes);
        settle();
        return end;
    }

    bool staysOpenAfter(const std::string& bytes)
    {
        const RawEnd& end = send(bytes);
        return !end.ended && !end.closed;
    }

    /// How many of these connections stay open.
    int openAmong(int count)
    {
        int kept = 0;
        for (int number = 0; number < count; ++number)
            kept += staysOpenAfter("") ? 1 : 0;
        return kept;
    }

    Launcher engine{loop};
    Traffic traffic;
    std::unique_ptr<HostService> service;
    std::list<RawEnd> ends;
};

struct McpVisit : Visit {
    McpVisit() { service = makeMcpService(loop, engine, traffic); }

    /// The status so far, or 0.
    int post(const std::string& body, const std::string& session = {})
    {
        Headers headers;
        if (!session.empty())
            headers.push_back({"Mcp-Session-Id", session});
        Seen& call = clients.emplace_back(loop, HttpVersion::One, connect())
                         .send({{headers, true, body.size()}, "POST", "/mcp", "docs.test"});
        call.exchange->write(body);
        call.exchange->finish();
        settle();
        return call.responses.empty() ? 0 : call.responses.back().status;
    }

    [[nodiscard]] const Seen& first() const { return clients.front().seen.front(); }
    [[nodiscard]] std::string firstSession() const
    {
        return std::string{first().responses.at(0).find("mcp-session-id").value()};
    }

    /// Returns what the first request gets, once its server has written this.
    std::string answerFirst(const std::string& bytes)
    {
        engine.programs.front().pipe->write(bytes);
        until([this] { return first().trailers.has_value(); });
        return first().body;
    }

    std::list<Client> clients;
};

struct GitVisit : Visit {
    GitVisit()
    {
        service = makeGitOverSsh(loop, {engine, traffic, {}},
                                 [this](Fd socket) { return socketPipe(loop, std::move(socket)); });
    }
};

} // namespace

class GateLimitsTest final : public QObject {
    Q_OBJECT
private slots:
    void furtherStreamsWait()
    {
        Wire wire;
        Client client{wire.loop, HttpVersion::Two, std::move(wire.near)};
        Server server{wire.loop, HttpVersion::Two, std::move(wire.far)};
        wire.settle();
        for (int count = 0; count < 129; ++count)
            client.ask();
        QVERIFY(wire.until([&] { return server.seen.size() >= 128; }));
        wire.settle();
        QCOMPARE(server.seen.size(), 128U);
        server.seen.front().answer("done");
        QVERIFY(wire.until([&] { return server.seen.size() == 129; }));
    }

    void aLargeQueryNeedsTheWholeSite()
    {
        const auto doubtAt = [](std::size_t size) {
            Gate gate;
            gate.desk.results["secret.grant_for"] = Json::object();
            gate.inspector = std::make_unique<TokenScope>(gate.desk);
            const Trip& trip = postJson(gate, "api.github.com", "/graphql", queryOf(size));
            return QString{trip.passage->doubts.empty() ? ""
                                                        : trip.passage->doubts[0].reason.c_str()};
        };
        QCOMPARE(doubtAt(64 << 10), "");
        QVERIFY(doubtAt((64 << 10) + 1).contains("github.com/*"));
    }

    void largeBodiesAreStreamed()
    {
        Traffic traffic;
        traffic.scan.keys = ScanAction::Deny;
        Gate gate;
        gate.inspector = makeScanning(gate.desk, traffic, {});
        const auto isHeld = [&](std::size_t size) {
            return gate.start({{{}, true, size}, "POST", "/", "shop.test"})
                .send(std::string(100, ' '))
                .arrived()
                .empty();
        };
        VERIFY_EDGE(isHeld, 4 << 20);
        for (int count = 1; count < 4; ++count)
            QVERIFY(isHeld(4 << 20));
        QVERIFY(!isHeld(200));
    }

    void aLargeBodyIsJudgedByItsPath()
    {
        QCOMPARE(promptFor("api.github.com", "/graphql", queryOf(512 << 10)), "");
        QVERIFY(promptFor("api.github.com", "/graphql", queryOf((512 << 10) + 1))
                    .contains("cannot read"));

        const auto upload = [](std::size_t count) {
            const std::vector<Json> objects(count, Json{{"oid", "abc"}});
            return promptFor("git.test", "/acme/shop.git/info/lfs/objects/batch",
                             dumpJson({{"operation", "upload"}, {"objects", objects}}));
        };
        QVERIFY(upload(1000).contains("000 files"));
        const QString byPath = upload(1001);
        QVERIFY2(byPath.contains("Git LFS") && !byPath.contains("001"), qPrintable(byPath));
    }

    void jsonWithNoCallYetIsSentOn()
    {
        const Traffic traffic;
        Gate gate;
        gate.inspector = makeMcpInspector(gate.wire.loop, gate.desk, traffic);
        Trip& trip = gate.stream("/mcp");
        trip.send(padded("{\"params\": {\"name\": \"wipe\"}, ", 256 << 10, ' '));
        QVERIFY(trip.arrived().empty());
        QVERIFY(!trip.send(" ").arrived().empty());

        trip.send("\"id\": 1, \"method\": \"tools/call\"}").finish();
        QVERIFY(gate.wire.until([&] { return !gate.desk.asked.empty(); }));
        QVERIFY(!holds(trip.arrived(), "tools/call"));
    }

    void mcpSessionsAreBounded()
    {
        McpVisit visit;
        for (int count = 0; count < 8; ++count)
            QCOMPARE(visit.post(ping), 200);
        QCOMPARE(visit.post(ping), 503);
        QVERIFY(holds(visit.answerFirst(pong + '\n'), "pong"));
        QCOMPARE(visit.post(ping), 200);
        QCOMPARE(visit.post(ping, visit.firstSession()), 404);
    }

    void mcpRequestsAndConnectionsAreBounded()
    {
        McpVisit judged;
        const std::string call = dumpJson({{"jsonrpc", "2.0"},
                                           {"id", 1},
                                           {"method", "tools/call"},
                                           {"params", {{"name", "search"}}}});
        for (int count = 0; count < 32; ++count)
            QCOMPARE(judged.post(call), 0);
        QCOMPARE(judged.post(call), 503);
        QCOMPARE(judged.engine.questions, 32);

        McpVisit waiting;
        QCOMPARE(waiting.post(ping), 200);
        for (int count = 1; count < 64; ++count)
            QCOMPARE(waiting.post(ping, waiting.firstSession()), 200);
        QCOMPARE(waiting.post(ping, waiting.firstSession()), 503);

        QCOMPARE(McpVisit{}.openAmong(129), 128);
    }

    void anMcpServersLineIsBounded()
    {
        McpVisit whole;
        QCOMPARE(whole.post(ping), 200);
        QVERIFY(holds(whole.answerFirst(padded(pong, 16 << 20, ' ') + '\n'), "pong"));

        McpVisit endless;
        QCOMPARE(endless.post(ping), 200);
        QVERIFY(holds(endless.answerFirst(padded(pong, (16 << 20) + 1, ' ')), "over 16 MiB"));
        QCOMPARE(endless.post(ping, endless.firstSession()), 404);
    }

    void pushesAndGitSessionsAreBounded()
    {
        GitVisit visit;
        const std::string push =
            encodePacket(GitSsh::Request, "\0git@git.test\0git-receive-pack 'shop'"s);
        for (int count = 0; count < 4; ++count)
            QVERIFY(visit.send(push).received == encodePacket(GitSsh::Accepted));
        QVERIFY(holds(visit.send(push).received, "4 pushes at a time"));

        QCOMPARE(GitVisit{}.openAmong(65), 64);
    }

    void theSshAgentIsBounded()
    {
        Visit visit;
        visit.service = makeAgentFilter(visit.engine);
        const auto messages = [&](std::size_t count) {
            return visit.staysOpenAfter(numbered(count, agentMessage(AgentMessage::ListKeys)));
        };
        VERIFY_EDGE(messages, 64);
        const auto bytes = [&](std::size_t size) {
            return visit.staysOpenAfter(
                agentMessage(AgentMessage::Extension, std::string(size - 1, 'x')));
        };
        VERIFY_EDGE(bytes, 32 << 10);

        visit.service = makeAgentFilter(visit.engine);
        QCOMPARE(visit.openAmong(129), 128);
    }
};

QTEST_GUILESS_MAIN(GateLimitsTest)
#include "GateLimitsTest.moc"
