#include "engine/serve/LocalServer.h"

#include "engine/http/Http.h"
#include "engine/io/Tcp.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace cordon {
namespace {

Fd listenLocally(std::uint16_t& port)
{
    const std::string action = "listen on port " + std::to_string(port);
    Fd listener = listenTcp("127.0.0.1", port);
    checked(listener.get(), action);
    return listener;
}

/// Where a worker waits for the loop's thread to send a part.
class Turnstile {
public:
    /// False if nobody listens any more.
    bool pass()
    {
        std::unique_lock lock{m_mutex};
        m_changed.wait(lock, [this] { return m_gone || m_free; });
        m_free = false;
        return !m_gone;
    }

    void release(bool forGood)
    {
        const std::scoped_lock lock{m_mutex};
        (forGood ? m_gone : m_free) = true;
        m_changed.notify_all();
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    bool m_free = true;
    bool m_gone = false;
};

} // namespace

class LocalServer::Connection {
public:
    explicit Connection(LocalServer& server) : m_server{server} {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { endExchange(); }

    void start(Fd socket, const Callback& close)
    {
        m_http = serveHttp(
            m_server.m_loop, HttpVersion::One, socketPipe(m_server.m_loop, std::move(socket)), {},
            {.onRequest = std::bind_front(&Connection::begin, this), .onClosed = close});
    }

    [[nodiscard]] bool isStranger() const { return m_isStranger; }

private:
    void begin(Request request, Exchange exchange)
    {
        endExchange();
        m_exchange.emplace(std::move(exchange));
        m_request = std::move(request);
        if (!m_server.m_handlers.admits(m_request))
            return refuse(401, "the token is missing or wrong; use the one that cordon serve gave");
        m_isStranger = false;
        if (m_request.length.value_or(0) > maxBodyBytes)
            return refuseSize();
        m_exchange->start({.onData = std::bind_front(&Connection::take, this),
                           .onEnd = [this](const Headers&) { passOn(); },
                           .onDrain = [this] { m_turnstile->release(false); },
                           .onFailed = [this](const std::string&) { endExchange(); }});
    }

    void take(std::string_view bytes)
    {
        if (m_body.size() + bytes.size() > maxBodyBytes)
            return refuseSize();
        if (m_server.m_heldBytes + bytes.size() > maxHeldBytes)
            return refuse(429, "the open requests hold 512 MiB already");
        m_body += bytes;
        m_server.m_heldBytes += bytes.size();
    }

    void passOn()
    {
        if (m_server.m_openCalls == maxOpenCalls)
            return refuse(429, "256 calls are open already");
        ++m_server.m_openCalls;
        const std::size_t bytes = m_body.size();
        const std::weak_ptr<Turnstile> current = m_turnstile;
        const auto onLoop = m_lifetime.guard([this, current](const Callback& step) {
            if (current.lock() == m_turnstile)
                step();
        });
        const auto send = [this, onLoop, turnstile = m_turnstile,
                           &loop = m_server.m_loop](const std::optional<Response>& head,
                                                    std::string_view part, bool isLast) {
            if (!turnstile->pass())
                return false;
            loop.post(std::bind_front(onLoop, [this, head, isLast, part = std::string{part}] {
                put(head, part, isLast);
            }));
            return true;
        };
        const auto call = std::make_shared<WebCall>(m_request, std::exchange(m_body, {}), send);
        m_server.m_worker.run([call, serve = m_server.m_handlers.serve] { serve(*call); },
                              m_server.m_lifetime.guard([this, &server = m_server, bytes,
                                                         onLoop = onLoop](const Error*) mutable {
                                  --server.m_openCalls;
                                  server.m_heldBytes -= bytes;
                                  onLoop([this] { endExchange(); });
                              }));
    }

    void put(const std::optional<Response>& head, std::string_view part, bool isLast)
    {
        if (head)
            m_exchange->respond(*head);
        m_exchange->write(part);
        if (isLast) {
            m_exchange->finish();
            endExchange();
        } else if (m_exchange->queued() < Pipe::highWaterBytes) {
            m_turnstile->release(false);
        }
    }

    void refuseSize() { refuse(413, "a request may have up to 128 MiB"); }

    void refuse(int status, const std::string& why)
    {
        WebCall{m_request,
                {},
                [this](const std::optional<Response>& head, std::string_view part, bool isLast) {
                    put(head, part, isLast);
                    return true;
                }}
            .reply(status, {{"code", status}, {"message", why}});
    }

    /// Whatever still works on it finds nobody listening.
    void endExchange()
    {
        std::exchange(m_turnstile, std::make_shared<Turnstile>())->release(true);
        m_server.m_heldBytes -= std::exchange(m_body, {}).size();
        m_exchange.reset();
    }

    LocalServer& m_server;
    bool m_isStranger = true;
    std::unique_ptr<HttpConnection> m_http;
    Request m_request;
    std::string m_body;
    std::optional<Exchange> m_exchange;
    std::shared_ptr<Turnstile> m_turnstile = std::make_shared<Turnstile>();
    Lifetime m_lifetime;
};

LocalServer::LocalServer(Loop& loop, Worker& worker, std::uint16_t& port, Handlers handlers)
    : m_loop{loop}, m_worker{worker}, m_handlers{std::move(handlers)},
      m_listener{loop, listenLocally(port), std::bind_front(&LocalServer::accept, this)}
{
}

LocalServer::~LocalServer() = default;

void LocalServer::accept(Fd socket)
{
    if (std::cmp_equal(std::ranges::count_if(m_connections, &Connection::isStranger), maxStrangers))
        m_connections.erase(std::ranges::find_if(m_connections, &Connection::isStranger));
    const auto place = m_connections.emplace(m_connections.end(), *this);
    place->start(std::move(socket), [this, place] { m_connections.erase(place); });
}

} // namespace cordon
