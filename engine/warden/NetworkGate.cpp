#include "engine/warden/NetworkGate.h"

#include "engine/base/Text.h"
#include "engine/inspect/Inspector.h"
#include "engine/warden/Inspectors.h"
#include "engine/warden/Plan.h"
#include "engine/warden/Refusal.h"

namespace cordon {
namespace {

constexpr std::size_t maxHeaderBytes = 4096;
constexpr std::size_t maxTallies = 4096;
constexpr std::string_view ownDomain = ".cordon.internal";

/// The daemon says what is wrong with one that is not valid.
std::optional<Endpoint> validEndpoint(const std::string& host, std::uint16_t port)
{
    try {
        return makeEndpoint(host, port);
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

struct NetworkGate::Interception {
    Interception(Loop& loop, const Plan& plan, const Policy& policy)
        : server{loop, {plan.authorityCertificate, plan.authorityKey}},
          client{loop, systemAuthorities, policy.extraCaPem}, inspection{loop, server, client}
    {
    }

    TlsServer server;
    TlsClient client;
    Inspection inspection;
};

class NetworkGate::Connection {
public:
    Connection(NetworkGate& gate, const Json& target, std::uint16_t port, Channel channel)
        : m_gate{gate}, m_number{++gate.m_connectionCount}, m_host{target.at("host")}, m_port{port},
          m_endpoint{validEndpoint(m_host, port)}, m_process{target.at("process")},
          m_guest{std::make_unique<Channel>(std::move(channel))}
    {
    }

    void setPlace(std::list<Connection>::iterator place) { m_place = place; }

    /// Does nothing the second time. May end the connection.
    void begin()
    {
        if (std::exchange(m_begun, true))
            return;
        if (m_gate.m_meter.isSpent())
            turnAway(m_gate.spentWords());
        else if (m_endpoint && m_endpoint->host.ends_with(ownDomain))
            serveItself(*m_endpoint);
        else
            dial(false, [this](std::unique_ptr<Pipe> server, const std::string& why, bool blocked) {
                server ? carry(m_endpoint.value(), std::move(server)) : refuse(why, blocked);
            });
    }

private:
    using Dialled =
        std::function<void(std::unique_ptr<Pipe>, const std::string& why, bool blocked)>;

    void dial(bool again, Dialled done)
    {
        const std::uint64_t* tally = m_endpoint ? m_gate.tallyOf(*m_endpoint) : nullptr;
        const Json target{{"host", m_host},         {"port", m_port},
                          {"process", m_process},   {"sent_bytes", tally != nullptr ? *tally : 0},
                          {"connection", m_number}, {"again", again}};
        m_dialling = m_gate.m_overseer.call(
            "connect", target,
            [&gate = m_gate, done = std::move(done)](const Json& verdict, Fd socket,
                                                     const Error* failure) {
                if (failure != nullptr)
                    done(nullptr, failure->what(), true);
                else if (verdict.contains("refusal"))
                    done(nullptr, verdict["refusal"], verdict.at("blocked"));
                else if (socket)
                    done(gate.m_meter.towardsGuest(socketPipe(gate.m_loop, std::move(socket))), {},
                         false);
                else
                    done(nullptr, "The sandbox has too many files and connections open.", false);
            });
    }

    void carry(const Endpoint& endpoint, std::unique_ptr<Pipe> server)
    {
        const Inspectors& inspectors = *m_gate.m_inspectors;
        const Conduit::Mode mode = inspectors.modeFor(endpoint);
        Conduit::Handlers handlers{
            .makeFilters =
                [this, &inspectors](const Destination& destination, const Request& request) {
                    return inspectors.filtersFor(destination, request, m_process);
                },
            .redial =
                [this](const auto& done) {
                    dial(true, [done](std::unique_ptr<Pipe> next, const std::string& why, bool) {
                        done(std::move(next), why);
                    });
                },
            .onUnread = [this, mode] { recordUnread(mode); },
            .onRefused = [this](const std::string& why) { recordRefusal(why); },
            .onClosed = [this] { end(); }};
        m_conduit.emplace(m_gate.inspection(), endpoint, mode,
                          m_gate.m_meter.fromGuest(std::move(m_guest), m_gate.tallyOf(endpoint)),
                          std::move(server), std::move(handlers));
    }

    void serveItself(const Endpoint& endpoint)
    {
        HostService* service = m_gate.m_inspectors->serviceAt(endpoint);
        if (service == nullptr) {
            refuse("Cordon serves nothing at " + endpoint.text() + '.', false);
            return;
        }
        service->serve(endpoint, m_process, m_gate.m_meter.fromGuest(std::move(m_guest)));
        end();
    }

    void turnAway(const std::string& words)
    {
        recordRefusal(words);
        refuse(words, true);
    }

    void refuse(const std::string& reason, bool blocked)
    {
        const auto secure = [this](std::unique_ptr<Pipe> guest, std::string opening,
                                   HandshakeDone done) {
            return m_gate.inspection().tlsServer.accept(std::move(guest), std::move(opening),
                                                        m_endpoint.value().host, "http/1.1",
                                                        std::move(done));
        };
        m_refusal.emplace(m_gate.m_loop, std::move(m_guest), Refusal::Words{reason, blocked},
                          m_endpoint ? Refusal::Secure{secure} : nullptr, [this] { end(); });
    }

    [[nodiscard]] Json event(const char* action, const std::string& output) const
    {
        return {
            {"action", action},
            {"type", "host"},
            {"name", m_endpoint ? m_endpoint->text() : printable(m_host)},
            {"params", {{"process", m_process}, {"reported_by_guest", Json::array({"process"})}}},
            {"output", validUtf8(output)}};
    }

    void recordUnread(Conduit::Mode mode) const
    {
        const bool marked = mode == Conduit::Mode::PassThrough;
        Json record =
            event("network.uninspected", marked ? "not inspected: the host is marked pass-through"
                                                : "not inspected: it is neither HTTP nor TLS");
        record["params"]["inspected"] = false;
        record["params"]["pass_through"] = marked;
        m_gate.m_overseer.record(std::move(record));
    }

    void recordRefusal(const std::string& why) const
    {
        Json record = event("network.refuse", why);
        record["violation"] = "egress";
        m_gate.m_overseer.record(std::move(record));
    }

    void end() { m_gate.m_connections.erase(m_place); }

    NetworkGate& m_gate;
    std::list<Connection>::iterator m_place;
    std::uint64_t m_number;
    std::string m_host;
    std::uint16_t m_port;
    std::optional<Endpoint> m_endpoint;
    std::string m_process;
    bool m_begun = false;
    /// Until something takes it over.
    std::unique_ptr<Pipe> m_guest;
    Ticket m_dialling;
    std::optional<Conduit> m_conduit;
    std::optional<Refusal> m_refusal;
};

NetworkGate::NetworkGate(Loop& loop, DaemonLink& daemon, const Plan& plan,
                         DaemonOverseer::Tell tell)
    : m_loop{loop}, m_plan{plan}, m_policy{std::make_unique<Policy>(restorePolicy(plan.policy))},
      m_overseer{daemon, std::move(tell),
                 [this](const Endpoint& endpoint) {
                     const std::uint64_t* tally = tallyOf(endpoint);
                     return tally != nullptr ? *tally : 0;
                 }},
      m_meter{loop,
              {m_policy->traffic.maxSentBytes, m_policy->traffic.maxBytesPerSecond},
              [this] { onSpent(); }},
      m_inspectors{std::make_unique<Inspectors>(loop, m_overseer, m_meter, plan, *m_policy)}
{
}

NetworkGate::~NetworkGate() = default;

void NetworkGate::admit(std::string_view header, Channel channel)
{
    const Json target = header.size() <= maxHeaderBytes ? parseJson(header) : Json{};
    const std::int64_t port = target.at("port");
    if (port < 0 || port > 65535)
        throw Error{ErrorCode::Protocol, "a connection names no valid port"};
    const auto connection = m_connections.emplace(
        m_connections.end(), *this, target, static_cast<std::uint16_t>(port), std::move(channel));
    connection->setPlace(connection);
    if (m_open)
        connection->begin();
}

void NetworkGate::setOpen(bool open)
{
    if (std::exchange(m_open, open) == open)
        return;
    m_meter.setOpen(open);
    for (auto connection = m_connections.begin(); open && connection != m_connections.end();)
        (connection++)->begin();
}

void NetworkGate::closeAll()
{
    m_connections.clear();
}

Inspection& NetworkGate::inspection()
{
    if (!m_interception)
        m_interception = std::make_unique<Interception>(m_loop, m_plan, *m_policy);
    return m_interception->inspection;
}

std::uint64_t* NetworkGate::tallyOf(const Endpoint& endpoint)
{
    const std::string name = endpoint.text();
    return m_sentBytes.size() < maxTallies || m_sentBytes.contains(name) ? &m_sentBytes[name]
                                                                         : nullptr;
}

std::string NetworkGate::spentWords() const
{
    return "Cordon refused to send more: this run has reached its limit of "
           + formatByteSize(m_policy->traffic.maxSentBytes)
           + ". If you need more, ask the user to raise limits.sent_bytes.";
}

void NetworkGate::onSpent()
{
    m_overseer.record({{"action", "network.limit"},
                       {"type", "limit"},
                       {"name", "limits.sent_bytes"},
                       {"params", {{"limit_bytes", m_policy->traffic.maxSentBytes}}},
                       {"violation", "egress"},
                       {"output", spentWords()}});
    m_overseer.tell("this run has sent all that limits.sent_bytes allows, so it can send no more");
}

} // namespace cordon
