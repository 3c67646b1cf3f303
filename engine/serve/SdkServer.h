#pragma once

#include "engine/serve/Dialect.h"
#include "engine/serve/LocalServer.h"

namespace cordon {

/// Gives the SDKs of E2B and OpenSandbox sandboxes. Destroying it ends them, once the user has
/// answered for their guarded changes.
class SdkServer {
public:
    struct Settings {
        ProgramsUser user;
        /// The user's parameters for sandbox.create.
        Json sandbox;
        /// 0 for any that is free.
        std::uint16_t port = 0;
        std::string token;
    };

    SdkServer(Loop& loop, Settings settings);
    SdkServer(const SdkServer&) = delete;
    SdkServer& operator=(const SdkServer&) = delete;
    ~SdkServer();

    /// The variables that lead both SDKs here.
    [[nodiscard]] Leases::Texts variables() const;

private:
    [[nodiscard]] bool admits(const Request& request) const;
    void serve(WebCall& call);
    void reservePort(Client engine);
    void tick();

    std::uint16_t m_port;
    Leases m_leases;
    Jobs m_jobs{m_leases};
    Served m_served;
    Worker m_worker;
    std::optional<LocalServer> m_server;
    /// While it is open, the engine lets no sandbox reach the port.
    Fd m_reservation;
    Timer m_timer;
};

} // namespace cordon
