#include "engine/sandbox/Preparation.h"

#include "engine/agents/AgentPolicy.h"
#include "engine/base/Error.h"
#include "engine/base/GitSettings.h"
#include "engine/base/Text.h"
#include "engine/masks/EnvChoices.h"
#include "engine/sandbox/AgentPlan.h"
#include "engine/sandbox/GitPlan.h"
#include "engine/sandbox/PackageCaches.h"
#include "engine/sandbox/Shares.h"
#include "engine/sandbox/SshPlan.h"
#include "engine/sandbox/Worktree.h"
#include "engine/tls/Authority.h"
#include "engine/toolchain/HostBuilds.h"
#include "engine/wire/Protocol.h"

namespace cordon {
namespace {

const std::string trustStore = "/etc/ssl/certs/ca-certificates.crt";
const std::string authorityFile = "/usr/local/share/ca-certificates/cordon.crt";

/// Chromium reads no list of authorities from the system.
std::string chromiumPolicy(const std::string& authority)
{
    std::vector<std::string> lines = split(authority, '\n');
    std::erase_if(lines, [](const std::string& line) { return line.starts_with('-'); });
    return R"({"CACertificates": [")" + join(lines, "") + "\"]}\n";
}

std::map<std::string, std::string> guestFiles(const Policy& policy, const std::string& hostname,
                                              const std::string& authority)
{
    // Where a host is passed through, the guest itself must trust what the host does.
    const std::string trusted = authority + readFile(trustStore) + '\n' + policy.extraCaPem;
    std::map<std::string, std::string> files{
        {"/etc/hostname", hostname + '\n'},
        {"/etc/hosts", "127.0.0.1 localhost " + hostname + "\n::1 localhost\n"},
        {"/etc/resolv.conf", "nameserver 127.0.0.1\n"},
        {trustStore, trusted},
        // So that update-ca-certificates keeps it.
        {authorityFile, authority},
        {"/etc/chromium/policies/managed/cordon.json", chromiumPolicy(authority)},
        // Always written, so that a kept system does not outlive the policy's switch.
        {"/etc/sudoers.d/cordon", policy.sudo ? "agent ALL=(ALL) NOPASSWD: ALL\n" : ""},
    };
    for (const auto& [path, content] : policy.traffic.mirrorFiles)
        files[path] += content;
    return files;
}

std::map<std::string, std::string> guestEnvironment(const Spec& spec, const AgentProfile& profile)
{
    std::map<std::string, std::string> variables = spec.command.environment;
    variables.insert(profile.environment.begin(), profile.environment.end());
    variables.insert({
        {"HOME", guestHome},
        {"USER", "agent"},
        {"LOGNAME", "agent"},
        {"SHELL", "/bin/bash"},
        {"LANG", "C.UTF-8"},
        {"PWD", spec.workspace},
        {"PATH", "/opt/agent/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"},
        {"CORDON_SANDBOX", spec.name},
        {"BROWSER", browserProgram},
        // For tools that bring a list of authorities of their own.
        {"NODE_EXTRA_CA_CERTS", trustStore},
        {"SSL_CERT_FILE", trustStore},
        {"REQUESTS_CA_BUNDLE", trustStore},
        {"PIP_CERT", trustStore},
        {"CARGO_HTTP_CAINFO", trustStore},
        {"AWS_CA_BUNDLE", trustStore},
        {"DENO_CERT", trustStore},
        {"GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", trustStore},
        // Husky would try to install git hooks.
        {"HUSKY", "0"},
        // On the sandbox's disk, which is faster than a home that the host keeps.
        {"XDG_CACHE_HOME", "/var/tmp/cache"},
        {"npm_config_cache", "/var/tmp/cache/npm"},
    });
    return variables;
}

AgentProfile profileFor(const Paths& paths, const Spec& spec)
{
    return spec.agent.empty() ? AgentProfile{} : agentProfile(paths, spec.agent);
}

Policy policyWith(const AgentProfile& profile, const Paths& paths, Spec& spec)
{
    spec.agent = profile.name;
    spec.workspace = checkedWorkspace(paths, spec.workspace);
    std::string overrides = spec.overrides;
    if (spec.tier == "vm" || spec.runsRecipe)
        overrides += "guest.sudo = true\n";
    if (spec.runsRecipe)
        overrides += "files.read_only = true\npresets = ['apt']\n";
    PolicySources sources{.workspace = spec.workspace,
                          .file = spec.policyFile,
                          .memoryBytes = spec.memoryBytes,
                          .cpus = spec.cpus,
                          .variables = spec.toolVariables,
                          .overrides = overrides};
    for (const auto& [guestPort, hostPort] : spec.hostPorts) {
        const Endpoint inGuest{"localhost", guestPort};
        sources.routes.push_back({inGuest, {"localhost", hostPort}});
        sources.agentRules.push_back(
            {HostPattern::exactly(inGuest), Verdict::Allow, "--host-port"});
    }
    for (const EnvChoices choices{paths, spec.workspace}; const EnvChoice& choice : choices.all()) {
        if (choice.hosts.empty() || spec.runsRecipe)
            continue;
        SecretBinding bound{.name = choice.name,
                            .origin = "`cordon env bind`",
                            .file = spec.workspace / choice.file};
        std::ranges::transform(choice.hosts, std::back_inserter(bound.hosts), HostPattern::parse);
        sources.agentSecrets.push_back(std::move(bound));
    }
    Policy policy = loadPolicyFor(profile, paths, sources);
    if (!spec.agent.empty())
        preferLogin(policy, paths, spec, profile);
    keepHostBuildsApart(policy, spec.workspace);
    policy.digest = digestOf(policy);
    return policy;
}

/// Refuses what the tier cannot give, and warns of a limit that it cannot hold.
void fitToTier(Policy& policy, const Spec& spec)
{
    if (!policy.sudo && (spec.tier == "vm" || spec.runsRecipe)) {
        throw Error{ErrorCode::Forbidden,
                    std::string{spec.runsRecipe ? "a recipe" : "the vm tier"}
                        + " needs root in the guest, which the administrator's policy forbids"};
    }
    if (spec.tier != "container")
        return;
    if (policy.sudo)
        throw Error{ErrorCode::Unsupported,
                    "guest.sudo needs the microvm tier: a container has no root"};
    if (policy.image.hasSteps()) {
        throw Error{ErrorCode::Unsupported,
                    "image.packages and image.setup need the microvm or the vm tier: a container "
                    "cannot use the disk that they make"};
    }
    if (policy.limits.diskBytes != Policy::Limits{}.diskBytes) {
        policy.warnings.emplace_back("limits.disk is not enforced: a container's files lie on this "
                                     "computer's own disk, which has no quota for them");
    }
}

std::string imageFor(const Policy& policy, const Spec& spec)
{
    if (!spec.image.empty())
        return spec.image;
    // It needs that image's init.
    if (spec.tier == "vm")
        return vmImage;
    return policy.image.base.empty() ? defaultImage : policy.image.base;
}

} // namespace

Policy policyFor(const Paths& paths, Spec& spec)
{
    Policy policy = policyWith(profileFor(paths, spec), paths, spec);
    // With no agent, no home is made.
    std::ignore =
        planShares(paths, {.workspace = spec.workspace, .mounts = spec.mounts}, {}, policy, {});
    if (const std::string image = imageFor(policy, spec); !isBuiltIn(image))
        std::ignore = ensureImage(paths, image, {});
    return policy;
}

Prepared prepare(const Paths& paths, Spec& spec)
{
    const AgentProfile profile = profileFor(paths, spec);
    Prepared prepared{.policy = policyWith(profile, paths, spec)};
    if (!spec.worktree.empty()) {
        spec.workspace = worktreeFor(spec.workspace, spec.worktree, spec.ssh.home);
        prepared.policy = policyWith(profile, paths, spec);
        prepared.policy.warnings.push_back("the worktree of " + printable(spec.worktree) + " is "
                                           + printable(spec.workspace.native()));
    }
    prepared.project = projectOf(spec.workspace);
    const Policy& policy = prepared.policy;
    if (const Path& root = prepared.project.root; root != spec.workspace
                                                  && isWithin(spec.workspace, root)
                                                  && !exists(spec.workspace / ".git")) {
        prepared.policy.warnings.push_back("only this folder is shared, so git will not work in "
                                           "it; for the whole repository, add --workspace "
                                           + root.string());
    }
    fitToTier(prepared.policy, spec);
    prepared.image = imageFor(policy, spec);

    const GitSettings& git =
        spec.git ? *spec.git : spec.git.emplace(readGitSettings(spec.workspace));
    // A new one for each start, whose key is never stored.
    const AuthorityFiles authority = makeAuthority("Cordon sandbox " + spec.name.substr(0, 40));
    prepared.plan = {.shares = planShares(paths, spec, prepared.project, policy, git.hooksPath),
                     .hostname = spec.name,
                     .files = guestFiles(policy, spec.name, authority.certificate),
                     .revealed = EnvChoices{paths, spec.workspace}.revealed(),
                     .sudo = policy.sudo,
                     .asRoot = spec.runsRecipe,
                     .container = spec.tier == "container",
                     .asks = !spec.denyOnAsk,
                     .strict = policy.strict,
                     .undoBytes = policy.limits.undoBytes,
                     .memoryBytes = policy.limits.memoryBytes,
                     .cpus = policy.limits.cpus,
                     .processes = policy.limits.processes,
                     .environment = guestEnvironment(spec, profile),
                     .folder = spec.workspace,
                     .policy = savePolicy(policy),
                     .authorityCertificate = authority.certificate,
                     .authorityKey = authority.key};

    for (const Route& route : policy.network.routes) {
        if (route.from.host == "localhost")
            prepared.plan.hostPorts.push_back(route.from.port);
    }
    addGitToPlan(prepared, spec);
    addSshToPlan(prepared.plan, policy, spec.ssh);
    if (!policy.strict && !spec.review && !spec.runsRecipe)
        addPackageCaches(prepared.plan, paths, prepared.project);
    prepared.plan.environment.merge(Variables{policy.traffic.mirrorVariables});
    if (!spec.agent.empty())
        addAgentToPlan(prepared, paths, spec, profile);
    const auto& own = spec.command.arguments;
    prepared.arguments.insert(prepared.arguments.end(), own.begin(), own.end());
    return prepared;
}

} // namespace cordon
