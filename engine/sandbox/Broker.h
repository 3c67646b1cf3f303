#pragma once

#include "engine/approvals/Approvals.h"
#include "engine/rpc/Peer.h"
#include "engine/sandbox/Record.h"
#include "engine/sandbox/Services.h"

namespace cordon {

/// Does for one warden what takes the user's SSH agent, signing key or browser. It checks each
/// request anew, asks the user itself, and hands none of those on.
class Broker {
public:
    /// Of a yes to using the keys for one repository.
    static constexpr std::chrono::hours grantLifetime{1};
    static constexpr std::size_t maxJobs = 32;

    struct Handlers {
        /// As WardenLink::notify().
        std::function<void(const std::string& method, const Json& params, Callback then)> notify;
        /// As PublishedPorts::lend().
        std::function<void(std::uint16_t port)> lendPort;
    };

    /// `services` and `record` must outlive it.
    Broker(SandboxServices& services, const SandboxRecord& record, Handlers handlers);
    /// Ends every ssh that it runs.
    ~Broker();

    [[nodiscard]] static bool serves(const std::string& method);
    void serve(const Call& call);

private:
    class Job;
    class GitJob;
    class AgentJob;
    class BrowserJob;
    class SigningJob;

    using Maker = std::unique_ptr<Job> (*)(Broker&, const Call&);
    [[nodiscard]] static const std::map<std::string, Maker>& makers();
    [[nodiscard]] static std::unique_ptr<Job> makeGitJob(Broker& broker, const Call& call);
    [[nodiscard]] static std::unique_ptr<Job> makeAgentJob(Broker& broker, const Call& call);
    [[nodiscard]] static std::unique_ptr<Job> makeBrowserJob(Broker& broker, const Call& call);
    [[nodiscard]] static std::unique_ptr<Job> makeSigningJob(Broker& broker, const Call& call);

    SandboxServices& m_services;
    const SandboxRecord& m_record;
    Handlers m_handlers;
    /// The user's last answer for each user name and repository.
    std::map<std::string, Answer> m_grants;
    std::uint64_t m_jobCount = 0;
    std::map<std::string, std::unique_ptr<Job>> m_jobs;
};

} // namespace cordon
