#pragma once

#include "engine/wire/Splice.h"

#include <list>

namespace cordon {

class DaemonLink;

/// Holds each of the guest's connections, unread, until the daemon hands over a socket for it or
/// refuses it. The warden itself can reach no network.
class NetworkGate {
public:
    NetworkGate(Loop& loop, DaemonLink& daemon) : m_loop{loop}, m_daemon{daemon} {}

    /// Throws on a header that is malformed.
    void admit(std::string_view header, Channel channel);
    /// While closed, new connections wait and the others send nothing.
    void setOpen(bool open);
    /// What was asked of a daemon that has left is asked again of the next.
    void daemonLeft();

private:
    struct Connection {
        std::string host;
        std::uint16_t port = 0;
        std::string process;
        bool asked = false;
        /// Until the splice takes it.
        std::optional<Channel> channel;
        std::optional<Splice> splice;
        std::optional<Timer> linger;
    };
    using Place = std::list<Connection>::iterator;

    void ask(Place connection);
    void refuse(Place connection, const std::string& reason, bool blocked);

    Loop& m_loop;
    DaemonLink& m_daemon;
    std::list<Connection> m_connections;
    bool m_open = false;
};

} // namespace cordon
