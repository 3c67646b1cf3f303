#include "engine/sandbox/Spec.h"

#include "engine/api/Parameters.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/JsonMembers.h"
#include "engine/base/Text.h"
#include "engine/fleet/Placement.h"
#include "engine/policy/PolicyLoader.h"

namespace cordon {
namespace {

constexpr std::size_t maxNameBytes = 63;
constexpr std::size_t maxMounts = 32;

[[noreturn]] void reject(const std::string& reason)
{
    throw Error{ErrorCode::InvalidInput, reason};
}

bool isAlphanumeric(char letter)
{
    return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

bool fitsName(char letter)
{
    return isAlphanumeric(letter) || letter == '.' || letter == '_' || letter == '-';
}

template <typename Value>
Value member(const Json& params, const char* key, const Value& otherwise = {})
try {
    return isGiven(params, key) ? params[key].get<Value>() : otherwise;
} catch (const Json::exception&) {
    reject(std::string{"the parameter "} + key + " has the wrong type");
}

std::string withoutNul(std::string text, const char* what)
{
    if (text.find('\0') != std::string::npos)
        reject(std::string{what} + " cannot hold a NUL character");
    return text;
}

Path pathIn(const Json& params, const char* key, const char* what)
{
    const Path path = withoutNul(member<std::string>(params, key), what);
    if (!path.is_absolute())
        reject(std::string{what} + " must be an absolute path, not \"" + printable(path.native())
               + '"');
    return path;
}

unsigned countIn(const Json& params, const char* key, unsigned least, unsigned most)
{
    return static_cast<unsigned>(numberIn(params, key, least, most));
}

std::string checkedTier(const std::string& tier)
{
    if (tier != "microvm" && tier != "vm" && tier != "container")
        reject("no tier is named \"" + printable(tier) + "\"; use microvm, vm or container");
    return tier;
}

std::vector<Mount> parseMounts(const Json& params)
{
    std::vector<Mount> mounts;
    for (const Json& mount : member<std::vector<Json>>(params, "mounts"))
        mounts.push_back(parseMount(mount));
    if (mounts.size() > maxMounts)
        reject("a sandbox takes at most " + std::to_string(maxMounts) + " mounts");
    return mounts;
}

std::map<std::uint16_t, std::uint16_t> parseHostPorts(const Json& params)
{
    std::map<std::uint16_t, std::uint16_t> ports;
    for (const Json& each : member<std::vector<Json>>(params, "host_ports")) {
        const auto host = static_cast<std::uint16_t>(countIn(each, "host_port", 1, 65535));
        const auto guest = isGiven(each, "guest_port")
                               ? static_cast<std::uint16_t>(countIn(each, "guest_port", 1, 65535))
                               : host;
        if (ports.try_emplace(guest, host).first->second != host)
            reject("two of the host's ports cannot both be port " + std::to_string(guest));
    }
    if (ports.size() > maxMounts)
        reject("a sandbox takes at most " + std::to_string(maxMounts) + " of the host's ports");
    return ports;
}

} // namespace

std::string checkedName(const std::string& name, const std::string& what)
{
    if (name.empty() || name.size() > maxNameBytes || !isAlphanumeric(name[0])
        || !std::ranges::all_of(name, fitsName)) {
        reject('"' + printable(name.substr(0, 100)) + "\" cannot name " + what
               + ": use up to 63 letters, "
                 "digits, dots, dashes and underscores, starting with a letter or digit");
    }
    return name;
}

Path parseMountPlace(const Json& params)
{
    return (pathIn(params, "guest", "a mount's place in the guest") / "")
        .lexically_normal()
        .parent_path();
}

Mount parseMount(const Json& params)
{
    return {pathIn(params, "host", "a mount's folder"), parseMountPlace(params),
            member<bool>(params, "writable")};
}

SshSettings parseSsh(const Json& params)
{
    if (!isGiven(params, "ssh"))
        return SshSettings::fromEnvironment();
    const Json& ssh = params["ssh"];
    const bool hasAgent = !member<std::string>(ssh, "agent").empty();
    return {hasAgent ? pathIn(ssh, "agent", "the SSH agent's socket") : Path{},
            pathIn(ssh, "home", "the home folder")};
}

CommandSpec parseCommand(const Json& params)
{
    CommandSpec command;
    for (const std::string& word : member<std::vector<std::string>>(params, "command"))
        command.arguments.push_back(withoutNul(word, "a command"));
    for (const auto& [name, value] : member<std::map<std::string, std::string>>(params, "env")) {
        if (name.empty() || name.find('=') != std::string::npos)
            reject('"' + printable(name) + "\" cannot name a variable");
        command.environment[withoutNul(name, "a variable")] = withoutNul(value, "a variable");
    }
    if (isGiven(params, "terminal")) {
        const Json& terminal = params["terminal"];
        command.terminal = {static_cast<std::uint16_t>(countIn(terminal, "rows", 0, 65535)),
                            static_cast<std::uint16_t>(countIn(terminal, "columns", 0, 65535)),
                            withoutNul(member<std::string>(terminal, "term"), "term"),
                            member<bool>(terminal, "separate_errors")};
    }
    return command;
}

Spec parseSpec(const Json& params)
{
    Spec spec{.workspace = pathIn(params, "workspace", "the workspace"),
              .agent = member<std::string>(params, "agent"),
              .command = parseCommand(params),
              .tier = checkedTier(member<std::string>(params, "tier", "microvm")),
              .image = asciiLower(member<std::string>(params, "image")),
              .host = asciiLower(member<std::string>(params, "host")),
              .worktree = withoutNul(member<std::string>(params, "worktree"), "a branch"),
              .hostPorts = parseHostPorts(params),
              .mounts = parseMounts(params),
              .ssh = parseSsh(params),
              .review = member<bool>(params, "review"),
              .keep = member<bool>(params, "keep"),
              .detach = member<bool>(params, "detach"),
              .mayBePooled = member<bool>(params, "pool", true),
              .idle = member<bool>(params, "idle"),
              .runsRecipe = member<bool>(params, "runs_recipe"),
              .signsIn = member<bool>(params, "sign_in"),
              .overrides = overridesIn(params)};
    if (spec.agent.empty() && spec.command.arguments.empty())
        reject("name an agent or a command to run");
    if (spec.tier == "container" && !spec.host.empty() && spec.host != localHostName)
        reject("a container runs only on this computer; for another host, use the microvm tier");
    if (isGiven(params, "name"))
        spec.name = checkedName(member<std::string>(params, "name"), "a sandbox");
    if (isGiven(params, "policy"))
        spec.policyFile = pathIn(params, "policy", "the policy file");

    const auto onAsk = member<std::string>(params, "on_ask", "prompt");
    if (onAsk != "prompt" && onAsk != "deny" && onAsk != "pause")
        reject("on-ask must be prompt, pause or deny, not \"" + printable(onAsk) + '"');
    spec.denyOnAsk = onAsk == "deny";
    spec.pauseOnAsk = onAsk == "pause";
    if (isGiven(params, "worktree") && spec.worktree.empty())
        reject("name the worktree's branch");

    if (isGiven(params, "memory"))
        spec.memoryBytes = parseByteSize(member<std::string>(params, "memory"));
    if (isGiven(params, "cpus"))
        spec.cpus = countIn(params, "cpus", 1, 255);
    if (isGiven(params, "git")) {
        const Json& git = params["git"];
        spec.git = {member<std::string>(git, "name"),
                    member<std::string>(git, "email"),
                    member<std::string>(git, "hooks_path"),
                    member<std::map<std::string, std::string>>(git, "settings"),
                    member<std::string>(git, "ignores"),
                    member<bool>(git, "ignores_too_large")};
    }
    if (isGiven(params, "tool_env"))
        spec.toolVariables = member<Variables>(params, "tool_env");
    return spec;
}

std::string defaultName(const Path& workspace, const std::string& id)
{
    std::string stem;
    for (const char letter : workspace.filename().native().substr(0, 24)) {
        if (!stem.empty() || isAlphanumeric(letter))
            stem += fitsName(letter) ? letter : '-';
    }
    return (stem.empty() ? "sandbox" : stem) + '-' + id.substr(0, 5);
}

} // namespace cordon
