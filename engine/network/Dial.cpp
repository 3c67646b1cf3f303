#include "engine/network/Dial.h"

#include <sys/socket.h>

#include <algorithm>
#include <system_error>

namespace cordon {
namespace {

constexpr std::size_t maxAddresses = 6;

/// The families alternate, so that a broken IPv6 path costs one wait and not one for each address.
std::deque<IpAddress> inDiallingOrder(std::vector<IpAddress> addresses)
{
    std::deque<IpAddress> order;
    while (!addresses.empty() && order.size() < maxAddresses) {
        const auto other = std::ranges::find_if(addresses, [&order](const IpAddress& address) {
            return order.empty() || address.isV4() != order.back().isV4();
        });
        order.push_back(other == addresses.end() ? addresses.front() : *other);
        std::erase(addresses, order.back());
    }
    return order;
}

} // namespace

Dial::Dial(Loop& loop, const Internet& internet, const std::vector<IpAddress>& addresses,
           std::uint16_t port, Done done)
    : m_loop{loop}, m_internet{internet}, m_remaining{inDiallingOrder(addresses)}, m_port{port},
      m_done{std::move(done)}, m_outcome{.failure = "the name has no address"}, m_timer{loop}
{
    m_timer.start({}, [this] { tryNext(); });
}

void Dial::tryNext()
{
    if (m_remaining.empty()) {
        finish();
        return;
    }
    const IpAddress address = m_remaining.front();
    m_remaining.pop_front();
    m_outcome.address = address.text();
    try {
        m_outcome.socket = m_internet.dial(address, m_port);
        m_watch.emplace(m_loop, m_outcome.socket.get());
    } catch (const std::exception& error) {
        giveUpAddress(error.what());
        return;
    }
    m_watch->whenWritable([this] { onWritable(); });
    m_timer.start(m_remaining.empty() ? m_internet.lastAddressTimeout : m_internet.addressTimeout,
                  [this] { giveUpAddress("the server did not answer in time"); });
}

void Dial::onWritable()
{
    int failure = 0;
    socklen_t size = sizeof failure;
    if (getsockopt(m_outcome.socket.get(), SOL_SOCKET, SO_ERROR, &failure, &size) < 0)
        failure = errno;
    if (failure == 0)
        finish();
    else
        giveUpAddress(std::generic_category().message(failure));
}

void Dial::giveUpAddress(const std::string& failure)
{
    m_watch.reset();
    m_outcome.socket = {};
    m_outcome.failure = failure;
    tryNext();
}

void Dial::finish()
{
    m_timer.cancel();
    m_watch.reset();
    std::exchange(m_done, {})(std::move(m_outcome));
}

} // namespace cordon
