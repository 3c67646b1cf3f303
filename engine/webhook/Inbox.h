#pragma once

#include "engine/http/Message.h"
#include "engine/io/Listener.h"
#include "engine/policy/Endpoint.h"
#include "engine/webhook/Allowance.h"

#include <list>

namespace cordon::webhook {

/// Listens for callbacks, from anybody, and passes on whole POSTs. No other method has any effect.
class Inbox {
public:
    /// Slack's payload repeats the message.
    static constexpr std::size_t maxBodyBytes = 128 << 10;
    /// One more closes the oldest.
    static constexpr std::size_t maxConnections = 32;
    static constexpr std::size_t maxRequestsPerPeriod = 200;
    static constexpr Duration period = std::chrono::seconds{10};

    /// With JSON. Does nothing once the connection is gone.
    using Respond = std::function<void(int status, const std::string& body)>;
    using Handler = std::function<void(const Request&, std::string body, Respond)>;

    /// A connection lasts at most `patience`. Throws if it cannot listen there.
    Inbox(Loop& loop, const Endpoint& address, Clock clock, Duration patience, Handler handler);
    ~Inbox();

private:
    class Connection;

    void admit(Fd socket);

    Loop& m_loop;
    Clock m_clock;
    Duration m_patience;
    Handler m_handler;
    Allowance m_requests{maxRequestsPerPeriod, period};
    std::list<Connection> m_connections;
    Listener m_listener;
};

/// A response's body.
[[nodiscard]] std::string errorBody(const std::string& why);

} // namespace cordon::webhook
