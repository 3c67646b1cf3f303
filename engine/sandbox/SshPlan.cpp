#include "engine/sandbox/SshPlan.h"

#include "engine/ssh/KnownHosts.h"
#include "engine/ssh/SshGrants.h"
#include "engine/warden/Plan.h"
#include "engine/wire/Protocol.h"

#include <algorithm>

namespace cordon {

void addSshToPlan(Plan& plan, const Policy& policy, const SshSettings& settings)
{
    const Traffic& traffic = policy.traffic;
    // Always written, so that a kept system does not outlive the grant.
    std::string& knownHosts = plan.files["/etc/ssh/ssh_known_hosts"];
    if (traffic.sshHosts.empty() && std::ranges::none_of(traffic.remotes, &Remote::ssh))
        return;
    knownHosts = knownHostsForGuest(policy, KnownHosts::ofUser(settings.home));
    plan.files["/etc/gitconfig"] += std::string{"[core]\n\tsshCommand = "} + gitSshProgram + '\n';
    if (!traffic.sshHosts.empty())
        plan.environment.try_emplace("SSH_AUTH_SOCK", sshAgentDoor.socket);
}

} // namespace cordon
