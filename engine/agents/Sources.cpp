#include "engine/agents/Sources.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/image/Tools.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;

// Those of the guest's Debian 13.
constexpr auto guestPython = "3.13";
constexpr int guestGlibcMinor = 41;

/// Even with --only-binary, pip builds a dependency that is named by its URL. Every build is
/// another process, so pip may start none. With a source date, bytecode is matched to its source by
/// content, not by a time that the disk does not keep.
constexpr auto confinedPip = R"(import os, runpy, sys
def refuse(event, arguments):
    if event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork"):
        raise PermissionError("Cordon installs only wheels, and builds nothing on the host")
os.environ["SOURCE_DATE_EPOCH"] = "0"
sys.addaudithook(refuse)
runpy.run_module("pip", run_name="__main__", alter_sys=True))";

std::string npmRequest(const AgentPackage& package)
{
    return package.name + '@' + (package.release.empty() ? "latest" : package.release);
}

void requireDelivered(const Download& download, const std::string& tool, const Path& folder,
                      const std::string& program)
{
    // A link could lead out of the disk, to something that only the host has.
    if (!fs::is_regular_file(folder / program)
        || !isWithin(fs::canonical(folder / program), fs::canonical(download.tree))) {
        throw Error{ErrorCode::Unavailable,
                    "cannot install " + download.title + ": " + tool + " delivered no " + program
                        + "; try again, and if it stays so, correct its profile or upgrade Cordon"};
    }
}

std::string wheelName(std::string name)
{
    std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == '.'; }, '_');
    return asciiLower(name);
}

std::string installedVersion(const Download& download, const Path& site)
{
    for (const auto& entry : fs::directory_iterator{site}) {
        const auto parts = split(entry.path().stem().native(), '-');
        if (entry.path().extension() == ".dist-info" && parts.size() == 2
            && wheelName(parts[0]) == wheelName(download.package.name))
            return parts[1];
    }
    throw Error{ErrorCode::Unavailable,
                "cannot install " + download.title + ": pip delivered no " + download.package.name};
}

/// The folders into which micromamba unpacked packages, however it arranges its cache.
std::vector<Path> unpackedPackages(const Path& cache)
{
    std::vector<Path> packages;
    for (fs::recursive_directory_iterator next{cache}; next != decltype(next){}; ++next) {
        if (next->is_directory() && fs::exists(next->path() / "info/index.json")) {
            packages.push_back(next->path());
            next.disable_recursion_pending();
        }
    }
    return packages;
}

} // namespace

std::string versionOnNpm(const Download& download)
{
    const std::string action = "look up the newest " + download.title;
    const auto lines =
        split(runNpm(action, download.scratch,
                     {"view", npmRequest(download.package), "version", "--json=false"}),
              '\n');
    if (lines.empty())
        throw Error{ErrorCode::NotFound, "cannot " + action + ": npm names no version"};
    return trimmed(lines.back());
}

std::string fetchFromNpm(const Download& download)
{
    const AgentPackage& package = download.package;
    runNpm("install " + download.title, download.scratch,
           {"install", npmRequest(package), "--include=optional", "--install-strategy=hoisted"});
    const Path packages = download.tree / "node_modules";
    fs::rename(download.scratch / "npm/node_modules", packages);
    // npm reports success even if it could not fetch the optional package that holds the program.
    requireDelivered(download, "npm", packages, package.program);
    return parseJson(readFile(packages / package.name / "package.json")).at("version");
}

std::string fetchFromPypi(const Download& download)
{
    const AgentPackage& package = download.package;
    const Path site = download.tree / "site";
    std::vector<std::string> words{requireProgram("python3", "python3-pip"), "-c", confinedPip};
    words.insert(words.end(),
                 {"install", "--quiet", "--no-input", "--no-cache-dir", "--no-user",
                  "--disable-pip-version-check", "--only-binary=:all:", "--implementation=cp",
                  "--python-version", package.python.empty() ? guestPython : package.python,
                  "--target", site,
                  package.name + (package.release.empty() ? "" : "==" + package.release)});
    // pip takes each platform literally, except that manylinux2014 brings the two before it.
    for (int minor = guestGlibcMinor; minor >= 5; --minor)
        words.push_back("--platform=manylinux_2_" + std::to_string(minor) + "_x86_64");
    words.emplace_back("--platform=manylinux2014_x86_64");
    runChecked("install " + download.title + " with pip (Debian's package python3-pip)",
               {.arguments = words,
                .folder = makePrivateFolder(download.scratch / "pip"),
                .diesWithCaller = true});
    requireDelivered(download, "pip", site, "bin/" + package.program);
    return installedVersion(download, site);
}

std::optional<OwnRuntime> ownRuntimeOf(const AgentPackage& package)
{
    if (const std::string major = std::to_string(package.node); package.node != 0)
        return OwnRuntime{"Node " + major, "nodejs=" + major, "node/bin/node"};
    if (const std::string& version = package.python; !version.empty())
        return OwnRuntime{"Python " + version, "python=" + version, "python/bin/python" + version};
    return std::nullopt;
}

void fetchRuntime(const Download& download, const OwnRuntime& runtime)
{
    const auto micromamba = findProgram("micromamba");
    if (!micromamba) {
        throw Error{ErrorCode::Unavailable,
                    "cannot install " + download.title + ": it needs " + runtime.title
                        + ", which Cordon fetches from conda-forge with micromamba. Put micromamba "
                          "on PATH (https://mamba.readthedocs.io), then `cordon engine stop`"};
    }
    // Linking the packages into an environment would run their scripts, so they are only unpacked.
    const Path root = makePrivateFolder(download.scratch / "conda");
    runChecked(
        "fetch " + runtime.title + " for " + download.title,
        {.arguments = {*micromamba, "create", "--yes", "--quiet", "--download-only",
                       "--root-prefix", root, "--prefix", root / "unused", "--override-channels",
                       "--channel=conda-forge", "--platform=linux-64", runtime.request},
         .folder = root,
         .variables = {{"CONDA_PKGS_DIRS", root / "pkgs"},
                       {"CONDA_OVERRIDE_GLIBC", "2." + std::to_string(guestGlibcMinor)}},
         .diesWithCaller = true});

    const Path own = download.tree / *runtime.program.begin();
    const Path program = "bin" / runtime.program.filename();
    fs::create_directories(own / "bin");
    fs::create_directories(own / "lib");
    for (const Path& package : unpackedPackages(root / "pkgs")) {
        if (fs::exists(package / program))
            fs::rename(package / program, own / program);
        std::error_code hasNone;
        for (const auto& entry : fs::directory_iterator{package / "lib", hasNone}) {
            // Python's own library is named like the program.
            const Path name = entry.path().filename();
            if (name.native().find(".so") != std::string::npos || name == program.filename())
                fs::rename(entry, own / "lib" / name);
        }
    }
    requireDelivered(download, "micromamba", own, program);
}

} // namespace cordon
