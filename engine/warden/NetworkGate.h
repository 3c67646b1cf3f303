#pragma once

#include "engine/warden/DaemonOverseer.h"
#include "engine/warden/Meter.h"
#include "engine/wire/Mux.h"

namespace cordon {

class Inspectors;
struct Inspection;
struct Plan;
struct Policy;

/// Holds each of the guest's connections, unread, until the daemon hands over a socket for it or
/// refuses it, and then has it inspected. The warden itself can reach no network.
class NetworkGate {
public:
    /// What it is given must outlive it.
    NetworkGate(Loop& loop, DaemonLink& daemon, const Plan& plan, DaemonOverseer::Tell tell);
    ~NetworkGate();

    /// Throws on a header that is malformed.
    void admit(std::string_view header, Channel channel);
    /// While closed, new connections wait and the others send nothing.
    void setOpen(bool open);
    /// Ends every connection, so that each open request is recorded.
    void closeAll();

    [[nodiscard]] const Policy& policy() const { return *m_policy; }
    [[nodiscard]] DaemonOverseer& overseer() { return m_overseer; }
    [[nodiscard]] Meter& meter() { return m_meter; }

private:
    class Connection;
    struct Interception;

    /// Made on first use: many sandboxes never connect.
    [[nodiscard]] Inspection& inspection();
    /// Null once it counts too many hosts.
    [[nodiscard]] std::uint64_t* tallyOf(const Endpoint& endpoint);
    [[nodiscard]] std::string spentWords() const;
    void onSpent();

    Loop& m_loop;
    const Plan& m_plan;
    std::unique_ptr<const Policy> m_policy;
    DaemonOverseer m_overseer;
    Meter m_meter;
    std::map<std::string, std::uint64_t> m_sentBytes;
    std::unique_ptr<Interception> m_interception;
    std::unique_ptr<Inspectors> m_inspectors;
    std::list<Connection> m_connections;
    std::uint64_t m_connectionCount = 0;
    bool m_open = false;
};

} // namespace cordon
