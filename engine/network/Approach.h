#pragma once

#include "engine/network/Dial.h"
#include "engine/network/Tunnel.h"

namespace cordon {

/// From a name to a connected socket: the lookup, the dialling and any proxy's tunnel. It decides
/// nothing. Destroying it gives up.
class Approach {
public:
    struct Way {
        /// Where a route leads, or else the endpoint itself.
        Endpoint target;
        const Proxy* proxy = nullptr;
        /// Needed if the proxy has a password.
        std::function<void(const std::string& secretName, Internet::WithPassword)> password;

        [[nodiscard]] const Endpoint& nextHop() const
        {
            return proxy != nullptr ? proxy->endpoint : target;
        }
    };
    /// Each runs at most once, from the loop, and may destroy the Approach.
    struct Handlers {
        /// The next hop's. Nothing more happens until dial().
        std::function<void(const std::vector<IpAddress>&)> onAddresses;
        Dial::Done onDone;
    };

    /// `internet` and the proxy must outlive this.
    Approach(Loop& loop, Worker& resolver, const Internet& internet, Way way, Handlers handlers);

    [[nodiscard]] const Way& way() const { return m_way; }
    void dial(const std::vector<IpAddress>& addresses);

private:
    void onDialled(Dial::Outcome outcome);
    void tunnel(std::string_view password);
    void finish(Fd socket, const std::string& failure);

    Loop& m_loop;
    const Internet& m_internet;
    Way m_way;
    Handlers m_handlers;
    Timer m_timer;
    std::optional<Dial> m_dial;
    Dial::Outcome m_dialled;
    std::optional<Tunnel> m_tunnel;
    Lifetime m_lifetime;
};

} // namespace cordon
