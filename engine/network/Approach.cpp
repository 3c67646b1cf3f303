#include "engine/network/Approach.h"

namespace cordon {

Approach::Approach(Loop& loop, Worker& resolver, const Internet& internet, Way way,
                   Handlers handlers)
    : m_loop{loop}, m_internet{internet}, m_way{std::move(way)}, m_handlers{std::move(handlers)},
      m_timer{loop}
{
    const std::string& name = m_way.nextHop().host;
    if (const auto address = IpAddress::parse(name)) {
        m_timer.start({},
                      [this, address] { std::exchange(m_handlers.onAddresses, {})({*address}); });
        return;
    }
    const auto found = std::make_shared<std::vector<IpAddress>>();
    m_timer.start(internet.resolveTimeout,
                  [this] { finish({}, "the name's lookup took too long"); });
    resolver.run(
        [found, name, wanted = m_lifetime.token(), resolve = internet.resolve] {
            if (!wanted.expired())
                *found = resolve(name);
        },
        m_lifetime.guard([this, found](const Error* failure) {
            if (!m_handlers.onDone)
                return;
            m_timer.cancel();
            if (failure != nullptr)
                finish({}, "the name was not found (" + std::string{failure->what()} + ')');
            else
                std::exchange(m_handlers.onAddresses, {})(*found);
        }));
}

void Approach::dial(const std::vector<IpAddress>& addresses)
{
    m_dial.emplace(m_loop, m_internet, addresses, m_way.nextHop().port,
                   [this](Dial::Outcome outcome) { onDialled(std::move(outcome)); });
}

void Approach::onDialled(Dial::Outcome outcome)
{
    m_dialled = std::move(outcome);
    if (!m_dialled.socket || m_way.proxy == nullptr) {
        finish(std::move(m_dialled.socket), m_dialled.failure);
    } else if (m_way.proxy->passwordSecret.empty()) {
        tunnel({});
    } else {
        m_way.password(
            m_way.proxy->passwordSecret,
            m_lifetime.guard([this](std::string_view password, const std::string& failure) {
                failure.empty() ? tunnel(password) : finish({}, failure);
            }));
    }
}

void Approach::tunnel(std::string_view password)
{
    m_tunnel.emplace(
        m_loop, std::move(m_dialled.socket), m_way.target, m_way.proxy->user, password,
        [this](Fd socket, const std::string& failure) { finish(std::move(socket), failure); });
}

void Approach::finish(Fd socket, const std::string& failure)
{
    std::exchange(m_handlers.onDone, {})({std::move(socket), m_dialled.address, failure});
}

} // namespace cordon
