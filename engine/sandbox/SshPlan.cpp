#include "engine/sandbox/SshPlan.h"

#include "engine/base/Error.h"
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
    try {
        knownHosts = knownHostsForGuest(policy, KnownHosts::ofUser(settings.home));
    } catch (const Error&) {
        // A run that needs no SSH must still start. One that does is told when it tries.
        knownHosts.clear();
    }
    plan.files["/etc/gitconfig"] += std::string{"[core]\n\tsshCommand = "} + gitSshProgram + '\n';
    if (!traffic.sshHosts.empty())
        plan.environment.try_emplace("SSH_AUTH_SOCK", sshAgentDoor.socket);
}

} // namespace cordon
