#include "engine/image/Tools.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/image/BuildLog.h"

#include <fcntl.h>

#include <algorithm>

namespace cordon {
namespace {

std::vector<std::string> isolated(const std::vector<std::string>& command)
{
    std::vector<std::string> words{requireProgram("unshare", "util-linux"), "--mount", "--pid",
                                   "--mount-proc", "--kill-child"};
    if (geteuid() != 0) {
        std::ignore = requireProgram("newuidmap", "uidmap");
        words.insert(words.end(), {"--map-root-user", "--map-auto"});
    }
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

} // namespace

std::vector<std::string> inherited(const std::vector<std::string>& names)
{
    std::vector<std::string> entries;
    for (const std::string& name : names) {
        if (const std::string value = environmentValue(name.c_str()); !value.empty())
            entries.push_back(name + '=' + value);
    }
    return entries;
}

void requireNamespaces()
{
    const Finished trial = runProgram({.arguments = isolated({"true"})});
    if (trial.status == 0)
        return;
    const std::string remedy = geteuid() == 0
                                   ? "in a container, root needs CAP_SYS_ADMIN"
                                   : "user namespaces must be allowed, and " + currentUserName()
                                         + " needs a range in /etc/subuid and /etc/subgid, which "
                                           "installers/quickstart adds";
    throw Error{ErrorCode::Unsupported, "cannot create the namespaces to build the image in ("
                                            + printable(trimmed(trial.output)) + "); " + remedy};
}

void runInNamespaces(const std::string& action, const std::vector<std::string>& command,
                     const std::optional<std::vector<std::string>>& environment,
                     const Progress& progress)
{
    BuildLog log;
    runChecked(action,
               {.arguments = isolated(command),
                .environment = environment,
                .folder = "/",
                .diesWithCaller = true},
               [&](const std::string& line) {
                   if (const auto sentence = log.read(line))
                       progress(*sentence);
               });
}

std::string runNpm(const std::string& action, const Path& scratch, std::vector<std::string> words)
{
    // This package.json keeps npm from adopting a folder above, and any .npmrc there. --prefix
    // would do so too, but would also hide npm's global configuration.
    const Path project = makePrivateFolder(scratch / "npm");
    writeFile(project / "package.json", "{}");
    words.insert(words.begin(), requireProgram("npm", "npm"));
    // A dependency from git would be built by its own scripts, whatever --ignore-scripts says.
    words.insert(words.end(),
                 {"--ignore-scripts", "--git=false", "--global=false", "--workspaces=false",
                  "--no-update-notifier", "--no-audit", "--no-fund", "--loglevel=error",
                  "--cache=" + (scratch / "npm-cache").string()});
    return runChecked(action, {.arguments = words, .folder = project, .diesWithCaller = true});
}

std::vector<std::uintmax_t> diskUse(const std::vector<Path>& paths)
{
    Launch du{{"du", "--summarize", "--block-size=1", "--null", "--", "/dev/null"}};
    du.arguments.insert(du.arguments.end(), paths.begin(), paths.end());
    // It complains of what is missing, or goes while it counts.
    const Fd nowhere = openFile("/dev/null", O_WRONLY);
    du.descriptors[STDERR_FILENO] = nowhere.get();
    std::map<Path, std::uintmax_t> counted;
    for (const std::string& line : split(runProgram(du).output, '\0'))
        counted[line.substr(line.find('\t') + 1)] = std::stoull(line);
    std::vector<std::uintmax_t> sizes;
    std::ranges::transform(paths, std::back_inserter(sizes),
                           [&counted](const Path& path) { return counted[path]; });
    return sizes;
}

void copyTree(const Path& from, const Path& to)
{
    std::vector<std::string> words{
        "cp", "--archive", "--reflink=auto", "--sparse=always", "--no-target-directory", "--",
        from, to};
    // A container may swap a folder for a link meanwhile, so cp sees nothing else of the user's.
    if (std::filesystem::is_directory(from)) {
        words.insert(words.begin(), {requireProgram("bwrap", "bubblewrap"),
                                     "--unshare-all",
                                     "--unshare-user",
                                     "--die-with-parent",
                                     "--uid",
                                     "0",
                                     "--gid",
                                     "0",
                                     "--cap-add",
                                     "CAP_DAC_OVERRIDE",
                                     "--ro-bind",
                                     "/usr",
                                     "/usr",
                                     "--symlink",
                                     "usr/lib",
                                     "/lib",
                                     "--symlink",
                                     "usr/lib64",
                                     "/lib64",
                                     "--ro-bind",
                                     from,
                                     from,
                                     "--bind",
                                     makePrivateFolder(to),
                                     to});
    }
    runChecked("copy " + from.string(), {.arguments = words, .diesWithCaller = true});
}

} // namespace cordon
