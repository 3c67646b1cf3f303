// HTTP/1, HTTP/2 and WebSocket, through the filters that recognise, scan, count and hold secrets.
// An input is two choices, a piece size, the guest's bytes, "~~", and the server's.

#include "engine/actions/Actions.h"
#include "engine/base/Text.h"
#include "engine/inspect/Conduit.h"
#include "engine/inspect/RequestLog.h"
#include "engine/inspect/RequestRules.h"
#include "engine/placeholders/SecretInspectors.h"
#include "engine/policy/Policy.h"
#include "engine/scan/Scanning.h"
#include "engine/usage/Counting.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Peer.h"

using namespace cordon;
using namespace cordon::test;

namespace {

constexpr std::array hosts{"api.github.com", "gitlab.com", "k8s.test", "model.test", "other.test"};
constexpr const char* placeholder = "ghp_CordonPlaceholder";

Policy makePolicy()
{
    Policy policy;
    policy.traffic = {
        .ownActions = {{"purge", RequestPattern::parse("DELETE other.test/cache/*"), "purge"}},
        .apis = {{"kubernetes", HostPattern::parse("k8s.test")}},
        .tools = {{"*/read", Verdict::Allow}, {"*/wipe", Verdict::Deny}},
        .secrets = {{.name = "TOKEN",
                     .hosts = {HostPattern::parse("api.github.com:80"),
                               HostPattern::parse("gitlab.com:80"),
                               HostPattern::parse("model.test:80")}}},
        .remotes = {{{"github.com", 443}, "acme/shop"}, {{"gitlab.com", 80}, "acme/shop"}},
        .scan = {.tokens = ScanAction::Redact, .personal = ScanAction::Ask}};
    return policy;
}

/// An engine that has the secret, and a user who always gives one answer.
class Engine final : public Overseer {
public:
    explicit Engine(Loop& loop) : m_loop{loop} {}

    Ticket ask(Question question, std::function<void(const Consent&)> onAnswer) override
    {
        expect(question.summary.find_first_of("\x1b\r\n") == std::string::npos,
               "a prompt is one inert line");
        return later([this, onAnswer] { onAnswer({approves, "id", "no"}); });
    }
    Ticket call(const std::string& method, Json /*params*/, Result onResult) override
    {
        const Json result =
            method == "secret.values" ? Json{{"values", {{"TOKEN", secret}}}} : Json::object();
        return later([result, onResult] { onResult(result, {}, nullptr); });
    }
    void listen(const std::string& /*method*/, std::function<void(const Json&)> /*use*/) override {}
    void record(Json event) override
    {
        expect(event.dump().find(secret) == std::string::npos, "no secret is logged");
    }
    void tell(const std::string& /*notice*/) override {}

    bool approves = false;

private:
    Ticket later(const Callback& answer)
    {
        const auto ticket = std::make_shared<Lifetime>();
        m_loop.post(ticket->guard(answer));
        return ticket;
    }

    Loop& m_loop;
};

/// What takes too long to make for each input.
struct Gate {
    Gate()
    {
        inspectors.push_back(makeRequestRules(policy));
        inspectors.push_back(makeSecretGuard(engine, policy, placeholders));
        inspectors.push_back(makeScanning(engine, policy.traffic, placeholders));
        inspectors.push_back(makeActionInspector(loop, engine, policy.traffic, {}));
        inspectors.push_back(makeMcpInspector(loop, engine, policy.traffic));
        inspectors.push_back(makeDoubtAsker(engine));
        inspectors.push_back(makeCounting(engine, 0));
        inspectors.push_back(makeSecretSwap(engine, policy, placeholders));
        inspectors.push_back(makeRequestLog(engine));
    }

    Filters filtersFor(const Destination& destination, const Request& request) const
    {
        const auto passage = std::make_shared<Passage>(
            Passage{RequestLine::read(destination.endpoint, request.method, request.target), true});
        Filters filters;
        for (const auto& inspector : inspectors) {
            if (auto filter = inspector->filterFor(request, passage))
                filters.push_back(std::move(filter));
        }
        return filters;
    }

    Loop loop;
    Engine engine{loop};
    Policy policy = makePolicy();
    Placeholders placeholders{{"TOKEN", placeholder}};
    AuthorityFiles authority = makeAuthority("Sandbox");
    TlsServer tlsServer{loop, authority};
    TlsClient tlsClient{loop, "/nonexistent", authority.certificate};
    Inspection inspection{loop, tlsServer, tlsClient};
    std::vector<std::unique_ptr<Inspector>> inspectors;
};

} // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static Gate gate;
    Input input{data, size};
    if (input.knowsSecret())
        return 0;
    const std::string host = input.oneOf(hosts);
    gate.engine.approves = input.take() % 2 == 1;
    const std::size_t piece = input.take() % 16 * 16U;

    Peer guest;
    Peer server;
    std::optional<Conduit> conduit;
    conduit.emplace(
        gate.inspection, Endpoint{host, 80}, Conduit::Mode::Strict,
        socketPipe(gate.loop, guest.connect()), socketPipe(gate.loop, server.connect()),
        Conduit::Handlers{std::bind_front(&Gate::filtersFor, &gate),
                          [](const auto& done) { gate.loop.post([done] { done({}, "no"); }); },
                          [] { expect(false, "nothing passes unread"); }, [](const std::string&) {},
                          [&conduit] { conduit.reset(); }});
    std::string sent;
    std::string received;
    const auto pass = [&](const Peer& from, std::string_view bytes) {
        from.send(bytes);
        settle(gate.loop);
        sent += server.receive();
        received += guest.receive();
        return !conduit;
    };
    inPieces(input.upTo("~~"), piece, std::bind_front(pass, std::cref(guest)));
    // A server that was given the secret says it back in place of a "$".
    const bool hasSecret = sent.find(secret) != std::string::npos;
    std::string reply;
    for (const char letter : input.rest())
        reply += letter == '$' && hasSecret ? secret : std::string{letter};
    pass(guest, {});
    inPieces(reply, piece, std::bind_front(pass, std::cref(server)));
    server.finish();
    pass(server, {});
    conduit.reset();
    settle(gate.loop);

    expect(received.find(secret) == std::string::npos, "the guest never sees the secret");
    expect(!hasSecret || (host != "k8s.test" && host != "other.test"),
           "the secret goes only to its hosts");
    expect(gate.engine.approves || host != "api.github.com" || !sent.starts_with("DELETE /repos/a"),
           "a denied action is not sent");
    return 0;
}
