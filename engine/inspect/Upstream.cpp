#include "engine/inspect/Upstream.h"

#include <algorithm>
#include <utility>

namespace cordon {
namespace {

constexpr Duration handshakeTime = std::chrono::seconds{30};

} // namespace

std::string protocolOf(HttpVersion version)
{
    return version == HttpVersion::Two ? "h2" : "http/1.1";
}

Upstream::Upstream(Loop& loop, Destination destination, std::vector<HttpVersion> versions,
                   TlsClient* tls, Redial redial)
    : m_loop{loop}, m_destination{std::move(destination)}, m_versions{std::move(versions)},
      m_tls{tls}, m_redial{std::move(redial)}, m_deadline{loop}
{
}

void Upstream::open(std::unique_ptr<Pipe> server, Callback done)
{
    m_onOpened = std::move(done);
    connect(std::move(server));
}

void Upstream::whenReady(Ready ready)
{
    if (!m_clients.empty() && m_clients.back()->acceptsRequests()) {
        ready(m_clients.back().get(), std::exchange(m_used, true), {});
        return;
    }
    if (!m_untoldFailure.empty()) {
        ready(nullptr, false, std::exchange(m_untoldFailure, {}));
        return;
    }
    m_waiting.push_back(std::move(ready));
    if (m_waiting.size() > 1)
        return;
    m_redial(m_lifetime.guard([this](std::unique_ptr<Pipe> server, const std::string& failure) {
        if (server)
            connect(std::move(server));
        else
            settle(failure);
    }));
}

void Upstream::connect(std::unique_ptr<Pipe> server)
{
    if (m_tls == nullptr) {
        m_connecting = std::move(server);
        m_deadline.start({}, [this] { settle({}); });
        return;
    }
    std::vector<std::string> protocols;
    std::ranges::transform(m_versions, std::back_inserter(protocols), protocolOf);
    m_connecting = m_tls->connect(std::move(server), m_destination.endpoint.host, protocols,
                                  [this](const Handshake& handshake) { onHandshake(handshake); });
    m_deadline.start(handshakeTime, [this] { settle("its TLS handshake took too long"); });
}

void Upstream::onHandshake(const Handshake& handshake)
{
    const HttpVersion chosen = handshake.protocol == "h2" ? HttpVersion::Two : HttpVersion::One;
    if (!handshake.failure.empty()) {
        settle(handshake.failure);
    } else if (std::ranges::count(m_versions, chosen) == 0) {
        settle("it does not speak " + protocolOf(version()));
    } else {
        m_versions = {chosen};
        settle({});
    }
}

void Upstream::settle(const std::string& failure)
{
    m_deadline.cancel();
    m_versions.resize(1);
    std::unique_ptr<Pipe> server = std::move(m_connecting);
    HttpClient* client = nullptr;
    if (failure.empty()) {
        const auto place = m_clients.emplace(m_clients.end());
        *place = callHttp(m_loop, version(), std::move(server),
                          {.onClosed = [this, place] { m_clients.erase(place); }});
        client = place->get();
        m_used = !m_waiting.empty();
    } else if (m_waiting.empty()) {
        m_untoldFailure = failure;
    }
    for (const Ready& ready : std::exchange(m_waiting, {}))
        ready(client, false, failure);
    if (m_onOpened)
        std::exchange(m_onOpened, {})();
}

} // namespace cordon
