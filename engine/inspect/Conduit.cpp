#include "engine/inspect/Conduit.h"

#include "engine/base/Text.h"
#include "engine/inspect/Disguise.h"
#include "engine/inspect/Opening.h"
#include "engine/tls/Alert.h"

#include <algorithm>
#include <utility>

namespace cordon {
namespace {

constexpr std::size_t maxShownNameBytes = 255;

std::string mismatch(const Endpoint& endpoint, const std::string& part, const std::string& name)
{
    return "the connection is to " + endpoint.text() + ", but " + part + " names "
           + printable(name.substr(0, maxShownNameBytes));
}

std::vector<HttpVersion> versionsIn(const ClientHello& hello)
{
    if (hello.protocols.empty())
        return {HttpVersion::One};
    std::vector<HttpVersion> versions;
    if (std::ranges::count(hello.protocols, "h2") > 0)
        versions.push_back(HttpVersion::Two);
    if (std::ranges::any_of(hello.protocols,
                            [](const std::string& name) { return name.starts_with("http/1."); }))
        versions.push_back(HttpVersion::One);
    return versions;
}

} // namespace

Conduit::Conduit(Inspection& inspection, Endpoint endpoint, Mode mode, std::unique_ptr<Pipe> guest,
                 std::unique_ptr<Pipe> server, Handlers handlers)
    : m_inspection{inspection}, m_destination{std::move(endpoint)}, m_mode{mode},
      m_handlers{std::move(handlers)}, m_guest{std::move(guest)}, m_server{std::move(server)},
      m_closing{inspection.loop}
{
    const auto closed = [this] { close(); };
    // A client may have nothing to say, or too little to tell by, and still await an answer.
    const auto guestEnded = [this] {
        if (m_mode == Mode::Strict || m_hello) {
            close();
            return;
        }
        passUnread();
        if (m_join)
            m_join->noteEndOfFirst();
    };
    m_guest->start({[this](std::string_view bytes) { sniff(bytes); }, guestEnded, [] {}, closed});
    // A server of HTTP/2 may speak first too. Its bytes wait for the guest's.
    m_server->setReading(m_mode != Mode::Strict);
    m_server->start(
        {[this](std::string_view bytes) { onServerFirst(bytes); }, closed, [] {}, closed});
}

Conduit::~Conduit()
{
    m_inspection.openRequests -= m_relays.size();
}

void Conduit::sniff(std::string_view bytes)
{
    m_opening += bytes;
    const Opening opening = classify(m_opening);
    if (opening == Opening::Undecided)
        return;
    if (opening == Opening::Tls) {
        try {
            const std::string_view unread = m_hello ? bytes : m_opening;
            if (const auto hello = (m_hello ? *m_hello : m_hello.emplace()).read(unread))
                onHello(*hello);
        } catch (const Error& error) {
            refuse(error.what(), accessDeniedAlert);
        }
    } else if (m_mode == Mode::PassThrough
               || (m_mode == Mode::Lenient && opening == Opening::Other)) {
        passUnread();
    } else {
        inspect({opening == Opening::Http2 ? HttpVersion::Two : HttpVersion::One});
    }
}

void Conduit::onHello(const ClientHello& hello)
{
    m_hello.reset();
    m_destination.encrypted = true;
    std::vector<HttpVersion> versions = versionsIn(hello);
    if (!hello.serverName.empty() && !namesHost(hello.serverName, m_destination.endpoint))
        refuse(mismatch(m_destination.endpoint, "its TLS greeting", hello.serverName),
               accessDeniedAlert);
    else if (m_mode == Mode::PassThrough)
        passUnread();
    else if (versions.empty())
        refuse("its TLS carries no HTTP, and the host is not marked pass-through",
               accessDeniedAlert);
    else
        inspect(std::move(versions));
}

void Conduit::onServerFirst(std::string_view bytes)
{
    if (m_hello)
        refuse("the server does not speak TLS");
    else
        passUnread(bytes);
}

void Conduit::passUnread(std::string_view fromServer)
{
    if (m_mode == Mode::Lenient && !watchForDisguise(fromServer))
        return;
    m_handlers.onUnread();
    m_server->write(std::exchange(m_opening, {}));
    m_guest->write(fromServer);
    m_join.emplace(std::move(m_guest), std::move(m_server), m_handlers.onClosed);
}

/// False if it has refused already.
bool Conduit::watchForDisguise(std::string_view fromServer)
{
    const auto found = [this] { refuse("it is HTTP or TLS in a form that cannot be inspected"); };
    RequestLineWatch watch;
    if (watch.finds(m_opening)) {
        found();
        return false;
    }
    m_guest = watchedPipe(
        std::move(m_guest), [watch](std::string_view bytes) mutable { return watch.finds(bytes); },
        found);
    const auto answersTls = [first = fromServer.empty()](std::string_view bytes) mutable {
        return std::exchange(first, false)
               && (classify(bytes) == Opening::Tls || bytes == "\x16"
                   || bytes.starts_with("\x15\x03"));
    };
    m_server = watchedPipe(std::move(m_server), answersTls, found);
    return true;
}

void Conduit::inspect(std::vector<HttpVersion> versions)
{
    const bool encrypted = m_destination.encrypted;
    m_guest->setReading(false);
    m_server->setReading(false);
    m_upstream.emplace(m_inspection.loop, m_destination, std::move(versions),
                       encrypted ? &m_inspection.tlsClient : nullptr, m_handlers.redial);
    // The server chooses the version, so its handshake comes first.
    m_upstream->open(std::move(m_server), [this, encrypted] { encrypted ? acceptTls() : serve(); });
}

void Conduit::acceptTls()
{
    const auto done = [this](const Handshake& handshake) {
        handshake.failure.empty() ? serve() : close();
    };
    m_guest = m_inspection.tlsServer.accept(std::move(m_guest), std::exchange(m_opening, {}),
                                            m_destination.endpoint.host,
                                            protocolOf(m_upstream->version()), done);
}

void Conduit::serve()
{
    const auto onRequest = [this](Request request, Exchange exchange) {
        admit(std::move(request), std::move(exchange));
    };
    m_http = serveHttp(m_inspection.loop, m_upstream->version(), std::move(m_guest),
                       std::exchange(m_opening, {}),
                       {onRequest, m_handlers.onRefused, m_handlers.onClosed});
}

void Conduit::admit(Request request, Exchange exchange)
{
    const auto turnAway = [&](int status, const std::string& why) {
        answerWith(exchange, status, "Cordon refused the request: " + why + '.',
                   request.method == "HEAD");
        m_handlers.onRefused(why);
    };
    auto authority = checkedAuthority(request.authority, m_destination.endpoint);
    if (!authority) {
        turnAway(403, mismatch(m_destination.endpoint, "a request", request.authority));
        return;
    }
    if (m_inspection.openRequests >= Inspection::maxOpenRequests) {
        turnAway(429, "the sandbox has too many requests open");
        return;
    }
    request.authority = std::move(*authority);
    request.scheme = m_destination.encrypted ? "https" : "http";

    Filters filters;
    try {
        filters = m_handlers.makeFilters(m_destination, request);
    } catch (const std::exception& error) {
        turnAway(400, error.what());
        return;
    }
    const auto place = std::make_shared<std::list<Relay>::iterator>();
    *place = m_relays.emplace(m_relays.end(), m_inspection.loop, std::move(exchange), *m_upstream,
                              std::move(filters), [this, place] {
                                  --m_inspection.openRequests;
                                  m_relays.erase(*place);
                              });
    ++m_inspection.openRequests;
    (*place)->start(std::move(request));
}

void Conduit::refuse(const std::string& why, std::string_view answer)
{
    if (m_guest)
        m_guest->write(answer);
    close();
    m_handlers.onRefused(why);
}

void Conduit::close()
{
    m_join.reset();
    m_upstream.reset();
    m_guest.reset();
    m_server.reset();
    m_closing.start({}, m_handlers.onClosed);
}

} // namespace cordon
