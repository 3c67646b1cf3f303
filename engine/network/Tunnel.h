#pragma once

#include "engine/base/Fd.h"
#include "engine/io/Loop.h"
#include "engine/policy/Traffic.h"

namespace cordon {

/// The proxy through which an endpoint is reached, or null.
[[nodiscard]] const Proxy* proxyFor(const Traffic& traffic, const Endpoint& endpoint);

/// Asks an HTTP proxy to CONNECT. It reads no byte past the proxy's answer, so the socket can be
/// handed on. Destroying it gives up.
class Tunnel {
public:
    /// With an empty socket, and why, on failure. Runs once, from the loop, and may destroy this.
    using Done = std::function<void(Fd socket, const std::string& failure)>;

    /// `socket` is connected to the proxy. `user` is empty where it needs no login.
    Tunnel(Loop& loop, Fd socket, const Endpoint& target, const std::string& user,
           std::string_view password, Done done);

private:
    void send();
    void receive();
    void finish(const std::string& failure);

    Fd m_socket;
    std::optional<Watch> m_watch;
    Timer m_deadline;
    std::string m_unsent;
    std::string m_answer;
    Done m_done;
};

} // namespace cordon
