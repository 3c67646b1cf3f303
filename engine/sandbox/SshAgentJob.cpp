// "ssh.keys" and "ssh.sign": the host's agent, for one session of the guest's own ssh.

#include "engine/sandbox/BrokerJob.h"

#include "engine/actions/Action.h"
#include "engine/approvals/Wording.h"
#include "engine/base/Emphasis.h"
#include "engine/base/Text.h"
#include "engine/ssh/AgentClient.h"
#include "engine/ssh/KnownHosts.h"
#include "engine/ssh/SshGrants.h"
#include "engine/ssh/SshWire.h"

namespace cordon {
namespace {

/// Blocks.
std::vector<Endpoint> grantedHostsWith(const HostKey& key, const Policy& policy, const Path& home)
{
    const KnownHosts known = KnownHosts::ofUser(home);
    std::vector<Endpoint> hosts = grantedSshHosts(policy, known);
    std::erase_if(hosts,
                  [&](const Endpoint& host) { return !known.vouchesFor(host, key, systemNow()); });
    return hosts;
}

} // namespace

class Broker::AgentJob final : public Job {
public:
    using Job::Job;

private:
    void begin() override
    {
        m_session = SessionBinding::parse(bytesOf("binding"));
        const auto hosts = std::make_shared<std::vector<Endpoint>>();
        m_broker.m_services.worker.run(
            [hosts, key = m_session.hostKey, policy = m_broker.m_record.policy,
             home = settings().home] { *hosts = grantedHostsWith(key, *policy, home); },
            step([this, hosts](const Error* failure) {
                if (failure != nullptr)
                    fail(failure->what());
                else if (m_call.method() == "ssh.keys")
                    list(*hosts);
                else
                    considerLogin(*hosts);
            }));
    }

    void list(const std::vector<Endpoint>& hosts)
    {
        if (hosts.empty())
            finish({{"reply", toHex(sshNumber(0))}});
        else
            forward({AgentMessage::ListKeys, {}}, AgentMessage::Keys);
    }

    void considerLogin(const std::vector<Endpoint>& hosts)
    {
        const Login login = Login::parse(bytesOf("request"), m_session);
        const std::string hostKey = sshFingerprint(m_session.hostKey.key);
        m_event.action = "ssh.login";
        m_event.resourceType = "host";
        m_event.resourceName = hosts.empty() ? hostKey : hosts[0].text();
        m_params.update({{"user", validUtf8(login.user)},
                         {"key", sshFingerprint(login.key)},
                         {"host_key", hostKey},
                         {"inspected", false}});
        if (hosts.empty()) {
            refuse("Cordon refused to sign a login: known_hosts gives this host key to no granted "
                   "host. If you need it, ask the user to add the host to ssh.hosts.");
        } else if (const std::string denial = denialFor(hosts); !denial.empty()) {
            refuse(denial);
        } else {
            askForLogin(login, hosts);
        }
    }

    [[nodiscard]] std::string denialFor(const std::vector<Endpoint>& hosts) const
    {
        const Traffic& traffic = policy().traffic;
        const bool hostsARemote = std::ranges::any_of(traffic.remotes, [&](const Remote& remote) {
            return std::ranges::count(hosts, remote.endpoint.host, &Endpoint::host) > 0;
        });
        const std::string denial = denialOf(traffic, "ssh.login");
        // There, a connection that cannot be read might be a push.
        return denial.empty() && hostsARemote ? denialOf(traffic, "git.push") : denial;
    }

    void askForLogin(const Login& login, const std::vector<Endpoint>& hosts)
    {
        const std::string summary = "log in to " + emphasised(sshName(hosts[0])) + " as "
                                    + emphasised(login.user) + " with your SSH key";
        std::vector<std::string> context{"Your key is " + sshFingerprint(login.key) + '.',
                                         "The host proved its key "
                                             + sshFingerprint(m_session.hostKey.key) + '.'};
        if (hosts.size() > 1) {
            context.push_back(
                "It may as well be " + sshName(hosts[1])
                + (hosts.size() > 2 ? " or another granted host that has" : ", which has")
                + " the same key.");
        }
        ask({.action = m_event.action,
             .reason = "Cordon cannot see what is done on this connection, so a yes covers all of "
                       "it: any command, push or tunnel",
             .summary = summary,
             .context = std::move(context)},
            [this, summary](const Answer& answer) {
                if (answer.status == ApprovalStatus::Approved)
                    forward({AgentMessage::Sign, bytesOf("request")}, AgentMessage::Signature);
                else
                    refuseUnapproved(plainSummary(summary), answer);
            });
    }

    void forward(const AgentPacket& request, AgentMessage expected)
    {
        m_agent.emplace(
            m_broker.m_services.loop, settings().agent, bytesOf("binding"), request,
            step([this, expected](const AgentPacket& reply) {
                if (reply.type != expected)
                    throw Error{ErrorCode::Unavailable, "the host's agent refused"};
                record(ResultStatus::Success);
                finish({{"reply", toHex(expected == AgentMessage::Keys ? withoutComments(reply.body)
                                                                       : reply.body)}});
            }));
    }

    SessionBinding m_session;
    std::optional<AgentClient> m_agent;
};

std::unique_ptr<Broker::Job> Broker::makeAgentJob(Broker& broker, const Call& call)
{
    return std::make_unique<AgentJob>(broker, call);
}

} // namespace cordon
