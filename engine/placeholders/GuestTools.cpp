#include "engine/placeholders/GuestTools.h"

#include "engine/placeholders/Binding.h"
#include "engine/placeholders/HeldSecrets.h"

#include <algorithm>

namespace cordon {
namespace {

const std::string npmSettings = "/etc/npmrc";

/// A wildcard stays in its host, where git reads it as one label.
std::vector<Endpoint> endpointsOf(const Policy& policy, const SecretBinding& secret)
{
    std::vector<Endpoint> endpoints;
    const auto add = [&](const Endpoint& endpoint) {
        if (endpoint.host != "*" && std::ranges::count(endpoints, endpoint) == 0)
            endpoints.push_back(endpoint);
    };
    for (const HostPattern& host : secret.hosts)
        add({host.host, host.ports == HostPattern::Ports::One ? host.port : std::uint16_t{443}});
    for (const Route& route : policy.network.routes) {
        if (binds(policy, secret, route.from))
            add(route.from);
    }
    for (const Remote& remote : policy.traffic.remotes) {
        if (!remote.ssh && binds(policy, secret, remote.endpoint))
            add(remote.endpoint);
    }
    return endpoints;
}

/// A user name in the remote's URL wins over this one.
std::string gitSection(const std::string& scheme, const Endpoint& endpoint,
                       const HeldSecret& secret)
{
    const char* user = endpoint.host == "bitbucket.org" ? "x-token-auth"
                       : endpoint.host == "github.com"  ? "x-access-token"
                                                        : "oauth2";
    return "[credential \"" + scheme + "://" + endpoint.text() + "\"]\n\tusername = " + user
           + "\n\thelper = \"!f() { test $1 != get || echo password=" + secret.placeholder
           + "; }; f\"\n";
}

std::string npmLine(const Endpoint& endpoint, const HeldSecret& secret)
{
    const bool isWeb = endpoint.port == 80 || endpoint.port == 443;
    return "//" + (isWeb ? endpoint.host : endpoint.text()) + "/:_authToken=" + secret.placeholder
           + '\n';
}

} // namespace

void setUpGuestTools(const Policy& policy, const std::map<std::string, std::string>& placeholders,
                     std::map<std::string, std::string>& variables,
                     std::map<std::string, std::string>& files)
{
    std::vector<HeldSecret> secrets = HeldSecrets{policy, placeholders}.all();
    // git takes the first that answers: the user's own choice, before a preset's.
    std::ranges::stable_partition(secrets,
                                  [](const auto& each) { return !each.binding->optional; });
    std::string npm;
    for (const HeldSecret& secret : secrets) {
        variables[secret.name()] = secret.placeholder;
        for (const Endpoint& endpoint : endpointsOf(policy, *secret.binding)) {
            files["/etc/gitconfig"] += gitSection("https", endpoint, secret);
            if (mayGoInClear(policy, *secret.binding, endpoint))
                files["/etc/gitconfig"] += gitSection("http", endpoint, secret);
            if (secret.name().ends_with("NPM_TOKEN") || secret.name() == "NODE_AUTH_TOKEN")
                npm += npmLine(endpoint, secret);
        }
    }
    if (!npm.empty()
        && variables.try_emplace("npm_config_globalconfig", npmSettings).first->second
               == npmSettings)
        files[npmSettings] += npm;
}

} // namespace cordon
