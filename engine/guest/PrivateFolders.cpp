#include "engine/guest/PrivateFolders.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/wire/Protocol.h"

#include <fcntl.h>
#include <sys/fsuid.h>
#include <sys/mount.h>
#include <sys/stat.h>

namespace cordon::guest {
namespace {

namespace fs = std::filesystem;

/// Holds a folder for each, with its `content` and a file that names its `place`.
const Path store = "/var/tmp/.cordon-private";

Path placeOf(const Fd& mounted)
{
    return mounted ? fs::read_symlink("/proc/self/fd/" + std::to_string(mounted.get())) : Path{};
}

bool isPlainFolder(const Path& path)
{
    std::error_code missing;
    return fs::canonical(path, missing) == path && fs::is_directory(path);
}

/// While it lives, this thread uses files as the agent.
class AsAgent {
public:
    AsAgent() = default;
    AsAgent(const AsAgent&) = delete;
    AsAgent& operator=(const AsAgent&) = delete;
    ~AsAgent()
    {
        setfsuid(m_user);
        setfsgid(m_group);
    }

private:
    gid_t m_group = static_cast<gid_t>(setfsgid(guestUserId));
    uid_t m_user = static_cast<uid_t>(setfsuid(guestUserId));
};

} // namespace

PrivateFolders::PrivateFolders(std::vector<Path> roots, const std::vector<std::string>& patterns)
    : m_roots{std::move(roots)}
{
    for (const std::string& pattern : patterns)
        m_patterns.push_back(Glob::asUserWrote(pattern));
    if (m_patterns.empty())
        return;
    for (const fs::directory_entry& entry : fs::directory_iterator{makePrivateFolder(store)}) {
        if (const Path note = entry.path() / "place"; exists(note))
            m_mounts[entry.path().filename()].lastPlace = readFile(note);
    }
}

std::optional<Path> PrivateFolders::topOf(const Path& path) const
{
    const Path plain = path.has_filename() ? path : path.parent_path();
    for (const Path& root : m_roots) {
        if (m_patterns.empty() || !isWithin(plain, root))
            continue;
        const Path below = plain.lexically_relative(root);
        if (Glob::anyCovers(m_patterns, below.native())
            && !Glob::anyCovers(m_patterns, below.parent_path().native()))
            return m_roots[0] / below;
    }
    return std::nullopt;
}

std::optional<std::string> PrivateFolders::mountedAt(const Path& top)
{
    for (const auto& [name, mounted] : m_mounts) {
        if (placeOf(mounted.root) == top)
            return name;
    }
    return std::nullopt;
}

void PrivateFolders::mount(const std::string& name, const Path& top)
{
    checked(::mount((store / name / "content").c_str(), top.c_str(), nullptr, MS_BIND, nullptr),
            "mount a private folder");
    m_mounts[name] = {top, openFile(top, O_PATH)};
}

std::optional<int> PrivateFolders::make(const Path& path, mode_t mode)
{
    const auto top = topOf(path);
    if (!top || !isPlainFolder(top->parent_path()))
        return std::nullopt;
    const std::scoped_lock lock{m_mutex};
    if (const AsAgent agent; mkdir(top->c_str(), mode) < 0)
        return std::nullopt;
    try {
        const std::string name = randomHex(8);
        const Path content = makePrivateFolder(store / name) / "content";
        checked(mkdir(content.c_str(), mode), "make a private folder");
        checked(chown(content.c_str(), guestUserId, guestUserId), "hand over a private folder");
        writeFile(store / name / "place", top->native());
        mount(name, *top);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the host then serves it.
    }
    return 0;
}

std::optional<int> PrivateFolders::remove(const Path& path)
{
    const auto top = topOf(path);
    if (!top)
        return std::nullopt;
    const std::scoped_lock lock{m_mutex};
    const auto name = mountedAt(*top);
    if (name && !fs::is_empty(*top))
        return ENOTEMPTY;
    if (name) {
        m_mounts.erase(*name);
        umount2(top->c_str(), MNT_DETACH);
        fs::remove_all(store / *name);
    }
    return std::nullopt;
}

std::optional<int> PrivateFolders::move(const Path& from, const Path& to)
{
    if (topOf(from))
        return fs::is_directory(fs::symlink_status(from)) ? std::optional{EXDEV} : std::nullopt;
    // Cargo makes its folder under another name first, and cannot do with EXDEV.
    if (!topOf(to) || !fs::is_directory(fs::symlink_status(from)))
        return std::nullopt;
    const std::scoped_lock lock{m_mutex};
    if (make(to, static_cast<mode_t>(fs::status(from).permissions())) != 0)
        return std::nullopt;
    const AsAgent agent;
    std::error_code failure;
    fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::copy_symlinks, failure);
    if (!failure)
        fs::remove_all(from, failure);
    return failure.value();
}

void PrivateFolders::refresh()
{
    const std::scoped_lock lock{m_mutex};
    for (auto& [name, mounted] : m_mounts) {
        try {
            const Path now = placeOf(mounted.root);
            const Path last = mounted.lastPlace;
            if (now != last && topOf(now)) {
                writeFile(store / name / "place", now.native());
                mounted.lastPlace = now;
            } else if (now != last && topOf(last) && isPlainFolder(last) && !mountedAt(last)) {
                mount(name, last);
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the others still count.
        }
    }
}

} // namespace cordon::guest
