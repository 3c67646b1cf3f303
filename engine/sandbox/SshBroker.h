#pragma once

#include "engine/approvals/Approvals.h"
#include "engine/rpc/Peer.h"
#include "engine/sandbox/Record.h"
#include "engine/sandbox/Services.h"

namespace cordon {

/// The only user of the host's SSH agent, for one warden. It checks each request anew, asks the
/// user itself, and never hands the agent's socket on.
class SshBroker {
public:
    /// Of a yes to using the keys for one repository.
    static constexpr std::chrono::hours grantLifetime{1};
    static constexpr std::size_t maxJobs = 32;

    using Notify = std::function<void(const std::string& method, const Json& params)>;

    /// `services` and `record` must outlive it.
    SshBroker(SandboxServices& services, const SandboxRecord& record, Notify notify);
    /// Ends every ssh that it runs.
    ~SshBroker();

    /// A method that starts with "ssh.".
    void serve(const Call& call);

private:
    class Job;
    class GitJob;
    class AgentJob;

    [[nodiscard]] static std::unique_ptr<Job> makeGitJob(SshBroker& broker, const Call& call);
    [[nodiscard]] static std::unique_ptr<Job> makeAgentJob(SshBroker& broker, const Call& call);

    SandboxServices& m_services;
    const SandboxRecord& m_record;
    Notify m_notify;
    /// The user's last answer for each user name and repository.
    std::map<std::string, Answer> m_grants;
    std::uint64_t m_jobCount = 0;
    std::map<std::string, std::unique_ptr<Job>> m_jobs;
};

} // namespace cordon
