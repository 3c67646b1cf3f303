#pragma once

#include "engine/warden/DaemonLink.h"
#include "engine/warden/Recorder.h"
#include "engine/warden/ShareServer.h"

namespace cordon {

/// Serves one folder that was granted to a running sandbox, in a process that is confined to it.
/// The guest's bytes come through the warden; records and questions go straight to the daemon.
/// It serves nothing once its time is up, its socket has closed or the daemon has said so, and
/// stops the loop when the daemon has every record.
class MountServer {
public:
    /// `plan` has one share.
    MountServer(Loop& loop, Plan plan, Fd daemonListener, Fd warden, Clock clock = systemNow);

private:
    void receive(std::string_view bytes);
    void fromDaemon(const Call& call);
    void update();
    [[nodiscard]] bool gatesOpen() const;
    [[nodiscard]] bool expired() const;
    void watchClock();
    /// Runs a step of serving, unless it is too late for that.
    void attempt(const Callback& step);
    void end(const std::string& cause, const std::string& detail = {});
    void close(const std::string& cause, const std::string& detail);

    Loop& m_loop;
    Plan m_plan;
    Clock m_clock;
    DaemonLink m_daemon;
    Recorder m_recorder{m_daemon};
    Stream m_warden;
    std::optional<ShareServer> m_share;
    Timer m_tick;
    Timer m_lifetime;
    /// Until the daemon has said that the sandbox runs.
    bool m_paused = true;
    bool m_ended = false;
    bool m_closed = false;
};

} // namespace cordon
