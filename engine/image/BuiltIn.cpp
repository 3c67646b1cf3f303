#include "engine/image/BuiltIn.h"

#include "engine/base/Resources.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/image/Tools.h"

#include <algorithm>

namespace cordon {
namespace {

std::vector<std::string> resourcesOf(const std::string& name)
{
    std::vector<std::string> files = resourcesIn("image");
    std::ranges::move(resourcesIn("images/" + name), std::back_inserter(files));
    return files;
}

void requireTools()
{
    const std::map<std::string, std::string> packageOf{{"cpio", "cpio"},
                                                       {"mkfs.erofs", "erofs-utils"},
                                                       {"mmdebstrap", "mmdebstrap"},
                                                       {"objcopy", "binutils"},
                                                       {"xz", "xz-utils"},
                                                       {"zstd", "zstd"}};
    for (const auto& [program, package] : packageOf)
        std::ignore = requireProgram(program, package);
}

} // namespace

std::string recipeDigest(const std::string& name)
{
    std::string digests;
    for (const std::string& file : resourcesOf(name))
        digests += sha256(file) + sha256(resource(file));
    return toHex(sha256(digests));
}

Shelf::Facts buildFromDebian(const std::string& name, const Path& draft, const Progress& progress)
{
    requireTools();
    requireNamespaces();
    progress("Building the guest image from Debian's packages; this takes a few minutes, once");
    const Path recipe = makePrivateFolder(draft / "recipe");
    for (const std::string& file : resourcesOf(name))
        writeFile(recipe / Path{file}.filename(), resource(file), 0644);
    if (exists(recipe / "npm.txt")) {
        const std::string package = trimmed(readFile(recipe / "npm.txt"));
        progress("Fetching " + package + " from npm");
        runNpm("install " + package, recipe, {"install", package});
        std::filesystem::rename(recipe / "npm/node_modules", recipe / "node_modules");
    }

    auto environment = inherited({"http_proxy", "https_proxy", "no_proxy", "APT_CONFIG"});
    environment.insert(environment.end(), {"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL=C"});
    runInNamespaces("build the guest image", {"bash", recipe / "build.sh", draft}, environment,
                    progress);
    const Path variables = recipe / "environment.txt";
    return {{"recipe", recipeDigest(name)},
            {"kernel", trimmed(readFile(draft / "kernel-release"))},
            {"environment", exists(variables) ? readFile(variables) : ""}};
}

} // namespace cordon
