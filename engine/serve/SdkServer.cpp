#include "engine/serve/SdkServer.h"

#include "engine/base/Paths.h"
#include "engine/base/Sockets.h"
#include "engine/crypto/Sha256.h"

#include <poll.h>

#include <algorithm>

namespace cordon {

SdkServer::SdkServer(Loop& loop, Settings settings)
    : m_port{settings.port}, m_leases{std::move(settings.user), settings.sandbox},
      m_served{m_leases, m_jobs, {}, std::move(settings.token)},
      m_worker{loop, LocalServer::maxOpenCalls + Leases::maxSandboxes}, m_timer{loop}
{
    m_server.emplace(loop, m_worker, m_port,
                     LocalServer::Handlers{std::bind_front(&SdkServer::admits, this),
                                           std::bind_front(&SdkServer::serve, this)});
    m_served.address = "127.0.0.1:" + std::to_string(m_port);
    reservePort(m_leases.sandboxes().connect());
    tick();
}

SdkServer::~SdkServer()
{
    m_server.reset();
    // Commands end with their sandboxes, and the worker waits for all of that.
    for (const std::string& name : m_leases.takeOverdue(TimePoint::max()))
        m_worker.run([this, name] { m_leases.end(name); }, [](const Error*) {});
}

Leases::Texts SdkServer::variables() const
{
    const std::string url = "http://" + m_served.address;
    return {{"E2B_API_KEY", m_served.token},
            {"E2B_API_URL", url},
            {"E2B_SANDBOX_URL", url},
            {"OPEN_SANDBOX_API_KEY", m_served.token},
            {"OPEN_SANDBOX_DOMAIN", m_served.address}};
}

bool SdkServer::admits(const Request& request) const
{
    // By their digests, so that the time taken tells nothing of the token.
    return std::ranges::any_of(request.headers, [this](const Header& header) {
        return (header.is("x-api-key") || header.is("x-access-token")
                || header.is("open-sandbox-api-key"))
               && sha256(header.value) == sha256(m_served.token);
    });
}

void SdkServer::serve(WebCall& call)
{
    if (call.is("* /v1/**"))
        serveOpenSandboxes(m_served, call);
    else if (call.is("* /guest/*/**"))
        serveOpenSandboxGuest(m_served, call);
    else if (!call.header("e2b-sandbox-id").empty())
        serveE2bGuest(m_served, call);
    else
        serveE2bSandboxes(m_served, call);
}

void SdkServer::reservePort(Client engine)
{
    engine.call("port.reserve", {{"host_port", m_port}});
    m_reservation = engine.release().first;
}

void SdkServer::tick()
{
    m_timer.start(Duration{500}, [this] { tick(); });
    for (const std::string& name : m_leases.takeOverdue(systemNow()))
        m_worker.run([this, name] { m_leases.end(name); }, [](const Error*) {});
    // A new engine knows nothing of the port. One that the user stopped stays so.
    pollfd reservation{m_reservation.get(), POLLIN, 0};
    if (poll(&reservation, 1, 0) == 0)
        return;
    try {
        if (Fd engine = connectUnix(Paths::fromEnvironment().apiSocket()))
            reservePort(Client{std::move(engine)});
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next tick tries again.
    }
}

} // namespace cordon
