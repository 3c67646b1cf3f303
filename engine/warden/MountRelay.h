#pragma once

#include "engine/warden/DaemonLink.h"
#include "engine/wire/Splice.h"

namespace cordon {

/// The warden's part in the mounts that are granted after it has confined itself. It cannot reach
/// their folders: it only joins a channel of the guest's to each MountServer's socket.
class MountRelay {
public:
    MountRelay(Loop& loop, DaemonLink& daemon, Mux& link, Channel& control);

    /// Answers the daemon's call once the guest has mounted it, or has said why it cannot.
    void add(const Call& call, Fd server);
    /// The payload of the guest's Mounted packet.
    void confirm(std::string_view payload);
    /// Runs `then` once the servers' records are in the log and, with `stages`, their guarded
    /// changes are decided; or when there is no daemon to wait for.
    void settle(bool stages, Callback then);
    void daemonLeft();
    /// The servers end when their sockets close.
    void closeAll() { m_mounts.clear(); }

private:
    struct Relayed {
        Call call;
        std::optional<Splice> splice;
    };

    Loop& m_loop;
    DaemonLink& m_daemon;
    Mux& m_link;
    Channel& m_control;
    std::map<std::uint32_t, Relayed> m_mounts;
    std::uint32_t m_lastMount = 0;
    std::map<std::uint64_t, Callback> m_settling;
    std::uint64_t m_lastSettling = 0;
};

} // namespace cordon
