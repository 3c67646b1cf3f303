#include "app/cli/RunOptions.h"

#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Error.h"
#include "engine/base/GitSettings.h"
#include "engine/base/ToolVariables.h"
#include "engine/programs/OwnSandboxes.h"

namespace cordon::cli {

std::vector<Parameter> sandboxOptions()
{
    constexpr auto flag = Parameter::Kind::Flag;
    constexpr auto once = Parameter::Kind::Optional;
    constexpr auto repeated = Parameter::Kind::Repeated;
    return {
        {"--workspace", once, "The folder it may change (default: this one)", "DIR"},
        {"--tier", once, "microvm (default), vm or container", "T"},
        {"--image", once, "An image of `cordon image ls`", "NAME"},
        {"--host", once, "A host of `cordon host ls` (default: one with room)", "NAME"},
        {"--cold", flag, "Boot a new microVM, and leave the pool alone"},
        {"--policy", once, "A policy file, on top of yours and the project's", "FILE"},
        {"--on-ask", once,
         "prompt (default) holds a request; pause also waits for your return; deny refuses it",
         "MODE"},
        {"--worktree", once, "Work in that branch's own worktree, beside the repository", "BRANCH"},
        {"--host-port", repeated, "Have a service of this computer answer on the guest's localhost",
         "PORT[:GUESTPORT]"},
        {"--mount", repeated, "Share another folder, read-only unless :rw", "HOST:GUEST[:ro|:rw]"},
        envOption,
        {"--memory", once, "Its memory, such as 2GiB", "SIZE"},
        {"--cpus", once, "Its processors", "N"},
        {"--review", flag, "Keep its writes off the host until `cordon apply`"}};
}

Json sandboxParams(const Arguments& arguments)
{
    const std::string workspace = absolutePath(arguments.value("--workspace", "."));
    Json params = describeUser(workspace);
    params.update({{"workspace", workspace},
                   {"env", parseVariables(arguments)},
                   {"review", arguments.has("--review")},
                   {"pool", !arguments.has("--cold")}});
    for (const std::string& typed : arguments.all("--host-port")) {
        const std::size_t colon = typed.rfind(':');
        params["host_ports"].push_back({{"host_port", parsePort(typed.substr(0, colon), 1)},
                                        {"guest_port", parsePort(typed.substr(colon + 1), 1)}});
    }
    for (const auto& [option, key] : {std::pair{"--tier", "tier"},
                                      {"--worktree", "worktree"},
                                      {"--image", "image"},
                                      {"--host", "host"},
                                      {"--on-ask", "on_ask"},
                                      {"--memory", "memory"}}) {
        if (arguments.has(option))
            params[key] = arguments.value(option);
    }
    if (arguments.has("--policy"))
        params["policy"] = absolutePath(arguments.value("--policy"));
    if (arguments.has("--cpus"))
        params["cpus"] = countIn(arguments, "--cpus");
    for (const std::string& mount : arguments.all("--mount"))
        params["mounts"].push_back(parseMount(mount));
    return params;
}

Json parseVariables(const Arguments& arguments)
{
    Json variables = Json::object();
    for (const std::string& typed : arguments.all("--env")) {
        const std::size_t equals = typed.find('=');
        const char* own = std::getenv(typed.c_str());
        if (equals == std::string::npos && own == nullptr)
            throw Error{ErrorCode::InvalidInput, "--env " + typed
                                                     + ": you have no such variable; write " + typed
                                                     + "=VALUE"};
        variables[typed.substr(0, equals)] =
            equals == std::string::npos ? own : typed.substr(equals + 1);
    }
    return variables;
}

Json describeUser(const Path& folder)
{
    return {{"git", readGitSettings(folder).describe()},
            {"ssh", describeSsh()},
            {"tool_env", toolVariables()}};
}

Json checkedSandboxParams(const Arguments& arguments)
{
    Json params = sandboxParams(arguments);
    Json trial = params;
    trial["command"] = {"true"};
    connectToEngine().call("sandbox.access", trial);
    return params;
}

void sayWhereItRuns(const Json& sandbox)
{
    const std::string name = sandbox.at("name");
    if (sandbox.at("host").is_string())
        say(name + " runs on the host " + textOf(sandbox, "host"));
    if (sandbox.at("isolation_level") == "emulated")
        say(name
            + " runs emulated, without KVM: slower, and no firm boundary; see `cordon doctor`");
    else if (sandbox.at("isolation_level") == "shared-kernel")
        say(name + " runs in a container, on this machine's own kernel: for trusted code only");
}

ProgramsUser thisUser()
{
    return {connectToEngine, sayWhereItRuns, say};
}

} // namespace cordon::cli
