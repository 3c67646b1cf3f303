#pragma once

#include "engine/io/Listener.h"
#include "engine/serve/WebCall.h"

#include <list>

namespace cordon {

/// Serves HTTP on the loopback to those whom it admits, each call on a worker's thread.
class LocalServer {
public:
    static constexpr std::size_t maxBodyBytes = 128 << 20;
    /// Over all calls.
    static constexpr std::size_t maxHeldBytes = 512 << 20;
    static constexpr std::size_t maxOpenCalls = 256;
    /// Of those that have shown no token yet. One more closes the oldest.
    static constexpr std::size_t maxStrangers = 256;

    struct Handlers {
        /// Before any of the body is read.
        std::function<bool(const Request&)> admits;
        std::function<void(WebCall&)> serve;
    };

    /// `worker` has a thread for each open call. A `port` of 0 becomes a free one. Throws.
    LocalServer(Loop& loop, Worker& worker, std::uint16_t& port, Handlers handlers);
    ~LocalServer();

private:
    class Connection;

    void accept(Fd socket);

    Loop& m_loop;
    Worker& m_worker;
    Handlers m_handlers;
    std::size_t m_heldBytes = 0;
    std::size_t m_openCalls = 0;
    std::list<Connection> m_connections;
    Listener m_listener;
    Lifetime m_lifetime;
};

} // namespace cordon
