#include "engine/base/Paths.h"

#include "engine/base/Error.h"

#include <pwd.h>
#include <sys/stat.h>

#include <array>

namespace cordon {
namespace {

namespace fs = std::filesystem;

// libvirt adds up to 62 bytes for a machine's monitor socket.
constexpr std::size_t maxSocketFolderBytes = 44;

std::string accountField(char* passwd::* field)
{
    passwd account{};
    passwd* found = nullptr;
    std::array<char, 4096> buffer{};
    getpwuid_r(geteuid(), &account, buffer.data(), buffer.size(), &found);
    return found != nullptr ? account.*field : "";
}

Path xdgFolder(const char* variable, const Path& otherwise)
{
    const Path value = environmentValue(variable);
    return value.is_absolute() ? value / "cordon" : otherwise;
}

Path privateLinkFolder()
{
    Path folder = "/tmp/cordon-" + std::to_string(geteuid());
    mkdir(folder.c_str(), 0700);
    struct stat status{};
    checked(lstat(folder.c_str(), &status), "create " + folder.string());
    if (status.st_uid != geteuid() || status.st_mode != (S_IFDIR | 0700))
        throw Error{ErrorCode::Forbidden, folder.string() + " is not this user's private folder"};
    return folder;
}

} // namespace

Paths Paths::fromEnvironment()
{
    if (const std::string home = environmentValue("CORDON_HOME"); !home.empty())
        return under(home);
    const Path home = userHome();
    const Path data = xdgFolder("XDG_DATA_HOME", home / ".local/share/cordon");
    // One log has one engine, so its socket must not depend on how the user logged in: a cron job
    // or `su` has no XDG_RUNTIME_DIR.
    const Path session = "/run/user/" + std::to_string(geteuid());
    return {.config = xdgFolder("XDG_CONFIG_HOME", home / ".config/cordon"),
            .data = data,
            .cache = xdgFolder("XDG_CACHE_HOME", home / ".cache/cordon"),
            .runtime = xdgFolder("XDG_RUNTIME_DIR",
                                 fs::exists(session) ? session / "cordon" : data / "run")};
}

Paths Paths::under(const Path& home)
{
    const Path root = fs::weakly_canonical(fs::absolute(home));
    return {root / "config", root / "data", root / "cache", root / "run"};
}

Path Paths::socketFolder() const
{
    makePrivateFolder(runtime);
    if (runtime.native().size() <= maxSocketFolderBytes)
        return runtime;
    Path link = privateLinkFolder() / std::to_string(fs::hash_value(runtime));
    if (symlink(runtime.c_str(), link.c_str()) < 0 && errno != EEXIST)
        throwSystemError("create " + link.string());
    return link;
}

Path siblingProgram(const std::string& name)
{
    return fs::read_symlink("/proc/self/exe").parent_path() / name;
}

std::string currentUserName()
{
    const std::string name = accountField(&passwd::pw_name);
    return name.empty() ? std::to_string(geteuid()) : name;
}

Path userHome()
{
    const std::string home = environmentValue("HOME");
    return home.empty() ? accountField(&passwd::pw_dir) : home;
}

} // namespace cordon
