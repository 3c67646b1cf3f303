#include "engine/agents/Agents.h"

#include "engine/agents/Sources.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/image/Shelf.h"
#include "engine/image/Tools.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;
using Registry = AgentPackage::Registry;

constexpr auto diskName = "agent.erofs";

Shelf agentShelf(const Paths& paths, const AgentProfile& profile)
{
    return {paths.cache, Path{"agents"} / profile.name, "cordon agent update " + profile.name};
}

AgentInstall describe(Build build, bool installed = false)
{
    return {build.facts["version"], build.folder / diskName, installed};
}

bool isFromNpm(const AgentProfile& profile)
{
    return profile.package.value().registry == Registry::Npm;
}

std::string recipeOf(const AgentProfile& profile)
{
    const AgentPackage& package = profile.package.value();
    return join({isFromNpm(profile) ? "npm" : "pypi", package.name, package.release,
                 package.program, std::to_string(package.node) + package.python},
                " ");
}

/// A build that names no recipe is of a built-in profile, from before there were others.
bool fits(const Build& build, const AgentProfile& profile)
{
    const auto recipe = build.facts.find("recipe");
    return recipe == build.facts.end() ? profile.file.empty() : recipe->second == recipeOf(profile);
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

/// It sets no variable, so the commands that the agent runs get the guest's own Node and Python.
void writeLauncher(const AgentProfile& profile, const Path& tree)
{
    const AgentPackage& package = *profile.package;
    const Path launcher = tree / "bin" / profile.name;
    const std::string module = "../node_modules/" + package.program;
    if (!isFromNpm(profile)) {
        const std::string python = package.python.empty()
                                       ? "/usr/bin/python3"
                                       : "/opt/agent/python/bin/python" + package.python;
        writeFile(launcher,
                  "#!" + python
                      + " -I\nimport os, runpy, site, sys\n"
                        "own = os.path.normpath(__file__ + '/../../site')\n"
                        "sys.path.insert(0, own)\nsite.addsitedir(own)\n"
                        "runpy.run_path(own + '/bin/"
                      + package.program + "', run_name='__main__')\n",
                  0700);
    } else if (package.node != 0) {
        writeFile(launcher,
                  "#!/bin/sh\nexec \"${0%/*}/../node/bin/node\" \"${0%/*}/" + module
                      + "\" \"$@\"\n",
                  0700);
    } else {
        fs::create_symlink(module, launcher);
        fs::permissions(launcher, fs::perms::owner_exec, fs::perm_options::add);
    }
}

/// Nothing if `unless` is the version that it would bring.
std::optional<Shelf::Facts> install(const AgentProfile& profile, const Path& draft,
                                    const std::string& unless, const Progress& progress)
{
    const Download download{profile.package.value(), profile.title, draft, draft / "tree"};
    const bool npm = isFromNpm(profile);
    if (npm && !unless.empty() && versionOnNpm(download) == unless)
        return std::nullopt;

    fs::create_directories(download.tree / "bin");
    if (const auto runtime = ownRuntimeOf(download.package)) {
        progress("Fetching " + runtime->title + " from conda-forge");
        fetchRuntime(download, *runtime);
    }
    progress("Installing " + profile.title + " from " + (npm ? "npm" : "PyPI")
             + "; it is kept for later runs");
    const std::string version = printable(npm ? fetchFromNpm(download) : fetchFromPypi(download));
    if (!unless.empty() && version == unless)
        return std::nullopt;

    progress("Packing " + profile.title + ' ' + version + " for the guest");
    writeLauncher(profile, download.tree);
    openToAll(download.tree);
    runChecked("pack " + profile.title,
               {.arguments = {requireProgram("mkfs.erofs", "erofs-utils"), "--quiet", "--all-root",
                              "-x-1", draft / diskName, download.tree},
                .diesWithCaller = true});
    return Shelf::Facts{{"version", version}, {"recipe", recipeOf(profile)}};
}

AgentInstall obtain(const Paths& paths, const AgentProfile& profile, bool newest,
                    const Progress& progress)
{
    const Shelf shelf = agentShelf(paths, profile);
    bool installed = false;
    const auto acceptable = [&](const Build& build) { return !newest && fits(build, profile); };
    const auto builder = [&](const Path& draft) {
        const auto present = shelf.currentIfSound();
        const bool usable = present && fits(*present, profile);
        auto facts = install(profile, draft, usable ? describe(*present).version : "", progress);
        installed = facts.has_value();
        return facts;
    };
    Build build = shelf.obtain(acceptable, builder, progress);
    return describe(std::move(build), installed);
}

} // namespace

std::optional<AgentInstall> findAgent(const Paths& paths, const AgentProfile& profile)
{
    if (const auto build = agentShelf(paths, profile).current(); build && fits(*build, profile))
        return describe(*build);
    return std::nullopt;
}

AgentInstall ensureAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress)
{
    return obtain(paths, profile, false, progress);
}

AgentInstall updateAgent(const Paths& paths, const AgentProfile& profile, const Progress& progress)
{
    return obtain(paths, profile, true, progress);
}

} // namespace cordon
