#include "engine/agents/Agents.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"
#include "engine/image/Shelf.h"
#include "engine/image/Tools.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr auto diskName = "agent.erofs";

AgentProfile readProfile(const std::string& resourceName)
{
    const Json data = parseJson(resource(resourceName));
    return {.name = Path{resourceName}.stem(),
            .title = data.at("title"),
            .presets = data.at("presets"),
            .environment = data.at("environment"),
            .arguments = data.at("arguments"),
            .package = data.at("package"),
            .program = data.at("program")};
}

Shelf agentShelf(const Paths& paths, const AgentProfile& profile)
{
    return {paths.cache, Path{"agents"} / profile.name, "cordon agent update " + profile.name};
}

AgentInstall describe(Build build)
{
    return {.version = build.facts["version"], .disk = build.folder / diskName};
}

/// Runs the user's npm, with its mirror, proxy and certificates, in a project of its own. That
/// project's package.json keeps npm from adopting a folder above, and any .npmrc there; --prefix
/// would do so too, but would also hide npm's global configuration.
std::string runNpm(const std::string& action, const Path& draft, std::vector<std::string> words)
{
    const Path project = makePrivateFolder(draft / "npm");
    writeFile(project / "package.json", "{}");
    words.insert(words.begin(), requireProgram("npm", "npm"));
    // A dependency from git would be built by its own scripts, whatever --ignore-scripts says.
    words.insert(words.end(),
                 {"--ignore-scripts", "--git=false", "--global=false", "--workspaces=false",
                  "--no-update-notifier", "--no-audit", "--no-fund", "--loglevel=error",
                  "--cache=" + (draft / "npm-cache").string()});
    return runChecked(action, {.arguments = tiedToCaller(words), .folder = project});
}

std::string newestVersion(const AgentProfile& profile, const Path& draft)
{
    const std::string action = "look up the newest " + profile.title;
    const auto lines = split(
        runNpm(action, draft, {"view", profile.package + "@latest", "version", "--json=false"}),
        '\n');
    if (lines.empty())
        throw Error{ErrorCode::NotFound, "cannot " + action + ": npm names no version"};
    return trimmed(lines.back());
}

/// The daemon's umask is private, but the guest's user is not the owner.
void openToAll(const Path& tree)
{
    using enum fs::perms;
    constexpr auto plain = owner_read | owner_write | group_read | others_read;
    constexpr auto runnable = plain | owner_exec | group_exec | others_exec;
    fs::permissions(tree, runnable);
    for (const auto& entry : fs::recursive_directory_iterator{tree}) {
        const auto status = entry.symlink_status();
        if (!fs::is_symlink(status))
            fs::permissions(entry, (status.permissions() & owner_exec) == none ? plain : runnable);
    }
}

void packDisk(const AgentProfile& profile, const Path& packages, const Path& draft)
{
    const Path tree = draft / "tree";
    fs::create_directories(tree / "bin");
    fs::rename(packages, tree / "node_modules");
    fs::create_symlink(Path{"../node_modules"} / profile.program, tree / "bin" / profile.name);
    openToAll(tree);
    runChecked("pack " + profile.title,
               {.arguments = tiedToCaller({requireProgram("mkfs.erofs", "erofs-utils"), "--quiet",
                                           "--all-root", "-x-1", draft / diskName, tree})});
}

std::string download(const AgentProfile& profile, const Path& draft, const Progress& progress)
{
    progress("Installing " + profile.title + " from npm; it is kept for later runs");
    runNpm("install " + profile.title, draft,
           {"install", profile.package + "@latest", "--include=optional",
            "--install-strategy=hoisted"});
    const Path packages = draft / "npm/node_modules";
    // npm reports success even if it could not fetch the optional package that holds the program.
    if (!fs::is_regular_file(packages / profile.program)) {
        throw Error{ErrorCode::Unavailable,
                    "cannot install " + profile.title + ": npm delivered no " + profile.program
                        + "; try again, and if it stays so, upgrade Cordon"};
    }
    std::string version =
        parseJson(readFile(packages / profile.package / "package.json")).at("version");
    progress("Packing " + profile.title + ' ' + version + " for the guest");
    packDisk(profile, packages, draft);
    return version;
}

} // namespace

std::vector<AgentProfile> agentProfiles()
{
    std::vector<AgentProfile> profiles;
    std::ranges::transform(resourcesIn("agents"), std::back_inserter(profiles), readProfile);
    return profiles;
}

AgentProfile agentProfile(const std::string& name)
{
    std::vector<std::string> known;
    for (const AgentProfile& profile : agentProfiles()) {
        if (profile.name == asciiLower(name))
            return profile;
        known.push_back(profile.name);
    }
    throw Error{ErrorCode::NotFound, "there is no agent named \"" + printable(name)
                                         + "\"; the agents are " + join(known, ", ")
                                         + ". For any other program, use `cordon run -- COMMAND`"};
}

std::optional<AgentInstall> findAgent(const Paths& paths, const AgentProfile& profile)
{
    if (const auto build = agentShelf(paths, profile).current())
        return describe(*build);
    return std::nullopt;
}

AgentInstall ensureAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress)
{
    bool installed = false;
    const auto install = [&](const Path& draft) {
        installed = true;
        return Shelf::Facts{{"version", download(profile, draft, progress)}};
    };
    const auto any = [](const Build&) { return true; };
    AgentInstall agent = describe(agentShelf(paths, profile).obtain(any, install, progress));
    agent.installed = installed;
    return agent;
}

AgentInstall updateAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress)
{
    const Shelf shelf = agentShelf(paths, profile);
    bool installed = false;
    const auto install = [&](const Path& draft) -> std::optional<Shelf::Facts> {
        const auto present = shelf.currentIfSound();
        if (present && describe(*present).version == newestVersion(profile, draft))
            return std::nullopt;
        installed = true;
        return Shelf::Facts{{"version", download(profile, draft, progress)}};
    };
    const auto none = [](const Build&) { return false; };
    AgentInstall agent = describe(shelf.obtain(none, install, progress));
    agent.installed = installed;
    return agent;
}

} // namespace cordon
