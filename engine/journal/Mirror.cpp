#include "engine/journal/Mirror.h"

#include "engine/base/Error.h"

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <climits>
#include <cstring>

namespace cordon {
namespace {

using Kind = HostChange::Kind;

/// Opens up a folder for entries to come and go, then gives it back its mode and times.
class Unlocked {
public:
    Unlocked(const Tree& tree, std::string_view folder)
        : m_folder{tree.openFolder(folder)}, m_status{statusOf(m_folder)}
    {
        if (wasLocked())
            orErrno(chmod(procPath(m_folder).c_str(), S_IRWXU));
    }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked()
    {
        const std::array times{m_status.st_atim, m_status.st_mtim};
        utimensat(get(), ".", times.data(), 0);
        if (wasLocked())
            chmod(procPath(m_folder).c_str(), m_status.st_mode & ALLPERMS);
    }

    [[nodiscard]] int get() const { return m_folder.get(); }

private:
    [[nodiscard]] bool wasLocked() const { return (m_status.st_mode & S_IRWXU) != S_IRWXU; }

    Fd m_folder;
    Stat m_status;
};

void copyAttributes(const Fd& entry, const FileState& host)
{
    const std::array times{host.modified, host.modified};
    orErrno(utimensat(entry.get(), "", times.data(), AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW));
    if (!S_ISLNK(host.mode))
        orErrno(chmod(procPath(entry).c_str(), host.mode & ALLPERMS & ~setIdBits));
}

std::vector<std::string> namesIn(const Tree& tree, const std::string& folder)
{
    std::vector<std::string> names;
    tree.list(folder, [&](const Tree::Entry& entry) { names.emplace_back(entry.name); });
    return names;
}

/// Never fails with EACCES, which a caller could take for the stand-in's mode and get around.
Fd openOnHost(const Tree& host, const std::string& path)
try {
    return openRegular(host, path, O_RDONLY);
} catch (const Errno& failure) {
    throw Errno{failure.number == EACCES ? EPERM : failure.number};
}

bool isFolder(const Tree& tree, std::string_view path)
{
    const auto status = tree.status(path);
    return status && S_ISDIR(status->st_mode);
}

} // namespace

void Mirror::prepare(const Path& folder, const MirrorLog& log)
{
    makePrivateFolder(folder / mirrorTreeName);
    replaceFile(makePrivateFolder(folder / mirrorNotesName) / journalLogName, encode(log));
}

Mirror::Mirror(const Path& root, const Path& folder) : m_host{root}, m_tree{folder / mirrorTreeName}
{

    try {
        const Tree own{folder / mirrorNotesName};
        m_content = openRegular(own, journalContentName, O_RDWR | O_CREAT);
        m_log = openRegular(own, journalLogName, O_RDWR);
        const MirrorLog log = readMirrorLog(m_log);
        m_logBytes = log.bytes;
        orErrno(ftruncate(m_log.get(), static_cast<off_t>(m_logBytes)));
        for (const auto& [path, base] : log.bases)
            m_taken.insert(m_taken.end(), path);
        sweep("");
        if (!m_taken.contains(""))
            copyAttributes(m_tree.openFolder(""), stateAt(m_host, "", false));
    } catch (const Errno& failure) {
        throw Error{ErrorCode::Storage, "cannot keep pending changes in " + folder.string() + ": "
                                            + std::strerror(failure.number)};
    }
}

void Mirror::sweep(const std::string& folder)
{
    const Unlocked unlocked{m_tree, folder};
    std::vector<std::pair<std::string, bool>> entries;
    m_tree.list(folder, [&](const Tree::Entry& entry) {
        entries.emplace_back(entry.name, entry.type == DT_DIR);
    });
    for (const auto& [name, hasEntries] : entries) {
        const std::string path = childPath(folder, name);
        if (hasEntries)
            sweep(path);
        if (!m_taken.contains(path) && !(hasEntries && holdsTaken(path)))
            orErrno(unlinkat(unlocked.get(), name.c_str(), hasEntries ? AT_REMOVEDIR : 0));
    }
}

bool Mirror::holdsTaken(const std::string& folder) const
{
    const auto next = m_taken.lower_bound(folder + '/');
    return next != m_taken.end() && isAtOrBelow(*next, folder);
}

void Mirror::provide(std::string_view path, Need need)
{
    const std::string name{path};
    try {
        reach(name);
        if (need == Need::Change)
            take(name);
        if (need == Need::Content) {
            fillFile(name);
            fillFolder(name);
        }
    } catch (const Errno&) {
        hideFilling();
        throw;
    }
    hideFilling();
}

int Mirror::serveGate(int watcher)
{
    m_watcher = watcher;
    return m_hostWatcher.emplace(m_host).descriptor();
}

void Mirror::followHost()
{
    std::set<std::string> paths;
    const auto add = [&](const std::string& path) {
        if (m_seen.contains(path))
            paths.insert(path);
    };
    if (!m_hostWatcher->drain(add)) {
        for (const auto& [path, seen] : m_seen)
            paths.insert(path);
    }
    for (const std::string& path : paths) {
        try {
            reach(path);
        } catch (const Errno&) {
            continue; // The guest meets the error when it next uses the path.
        }
    }
    m_hasFilled = false;
}

void Mirror::hideFilling()
{
    if (!std::exchange(m_hasFilled, false))
        return;
    std::array<char, 4096> events{};
    while (m_watcher >= 0 && read(m_watcher, events.data(), events.size()) > 0) {
    }
}

void Mirror::reach(const std::string& path)
{
    if (path.empty() || m_taken.contains(path))
        return;
    if (const auto seen = m_seen.find(path); seen != m_seen.end()) {
        if (seen->second.host.isFile() && !seen->second.filled)
            refresh(path);
        return;
    }
    const std::string folder{parentPath(path)};
    reach(folder);
    if (!m_listed.contains(folder) && isFolder(m_tree, folder))
        refresh(path);
}

void Mirror::refresh(const std::string& path)
{
    const FileState host = stateAt(m_host, path, false);
    const auto seen = m_seen.find(path);
    if (seen != m_seen.end() && host.isFile()) {
        if (!host.matches(seen->second.host)) {
            seen->second.restamped = true;
            stamp(path, host);
        }
        return;
    }
    if (seen != m_seen.end()) {
        const std::string folder{parentPath(path)};
        orErrno(unlinkat(Unlocked{m_tree, folder}.get(), std::string{lastName(path)}.c_str(), 0));
        m_seen.erase(seen);
        // Something else may have come in its place, as when git repacks.
        m_listed.erase(folder);
    }
    if (holdsTaken(path) && !host.isFolder() && isFolder(m_tree, path))
        m_seen[path].host.mode = S_IFDIR;
    else if (host.exists() && !S_ISCHR(host.mode) && !S_ISBLK(host.mode))
        place(path, host);
}

void Mirror::place(const std::string& path, const FileState& host)
{
    m_hasFilled = true;
    const Unlocked folder{m_tree, parentPath(path)};
    const std::string name{lastName(path)};
    int result = 0;
    if (host.isFolder())
        result = mkdirat(folder.get(), name.c_str(), S_IRWXU);
    else if (S_ISLNK(host.mode))
        result = symlinkat(host.target.c_str(), folder.get(), name.c_str());
    else if (!host.isFile())
        result = mknodat(folder.get(), name.c_str(), (host.mode & S_IFMT) | 0600, 0);
    if (result < 0 && errno != EEXIST)
        throw Errno{errno};
    if (host.isFile()) {
        if (m_hostWatcher)
            m_hostWatcher->watch(std::string{parentPath(path)});
        stamp(path, host);
        return;
    }
    copyAttributes(m_tree.open(path, O_PATH), host);
    m_seen[path].host = host;
}

void Mirror::stamp(const std::string& path, const FileState& host, const Fd& content)
{
    const auto seen = m_seen.find(path);
    const bool isNew = seen == m_seen.end();
    const bool isHollow = isNew || seen->second.host.matches(host);
    if (!isNew) {
        if ((seen->second.host.mode & S_IWUSR) == 0)
            orErrno(chmod(procPath(m_tree.open(path, O_PATH)).c_str(), 0600));
        // Until it is whole again, it matches nothing.
        seen->second.host = {.mode = S_IFREG, .size = UINT64_MAX};
    }
    const Fd file = openRegular(m_tree, path, O_WRONLY | O_CREAT);
    if (!isHollow)
        orErrno(ftruncate(file.get(), 0));
    if (content)
        copyBytes(content, 0, file, 0, host.size);
    else
        orErrno(ftruncate(file.get(), static_cast<off_t>(host.size)));
    copyAttributes(file, host);
    m_seen[path].host = host;
}

void Mirror::fillFile(const std::string& path)
{
    const auto found = m_seen.find(path);
    if (found == m_seen.end() || !found->second.host.isFile() || found->second.filled)
        return;
    Seen& seen = found->second;
    const Fd content = openOnHost(m_host, path);
    const FileState host = stateOf(content, false);
    // A change of the host's is left for the watcher to see.
    m_hasFilled = m_hasFilled || (!seen.restamped && host.matches(seen.host));
    stamp(path, host, content);
    seen.filled = true;
}

void Mirror::fillFolder(const std::string& path)
{
    if (m_listed.contains(path) || !isFolder(m_tree, path))
        return;
    for (const std::string& name : namesIn(m_host, path)) {
        const std::string entry = childPath(path, name);
        if (!m_taken.contains(entry) && !m_seen.contains(entry))
            refresh(entry);
    }
    m_listed.insert(path);
}

std::uint64_t Mirror::begin(const HostChange& change)
{
    provide(change.path, Need::Change);
    // A folder that goes must be empty on the host too.
    if (change.kind == Kind::Remove || change.kind == Kind::Rename)
        provide(change.path, Need::Content);
    if (change.kind == Kind::Rename || change.kind == Kind::Exchange)
        takeMoved(change.from, change.path);
    if (change.kind == Kind::Exchange)
        takeMoved(change.path, change.from);
    return ++m_lastStep;
}

void Mirror::takeMoved(const std::string& from, const std::string& to)
{
    provide(from, Need::Change);
    provide(to, Need::Change);
    provide(from, Need::Content);
    for (const std::string& name : namesIn(m_tree, from))
        takeMoved(childPath(from, name), childPath(to, name));
}

void Mirror::take(const std::string& path)
{
    if (m_taken.contains(path))
        return;
    if (path.size() >= PATH_MAX)
        throw Errno{ENAMETOOLONG};
    fillFile(path);
    FileState base = stateAt(m_tree, path, true);
    // Only git's index is compared by what it means, rather than by its bytes.
    if (base.isFile() && lastName(path) == "index") {
        base.copy = FileState::Copy::InJournal;
        base.offset = static_cast<std::uint64_t>(statusOf(m_content).st_size);
        copyBytes(openRegular(m_tree, path, O_RDONLY), 0, m_content, base.offset, base.size);
    }
    const std::string record = encodeBase(path, base);
    if (m_logBytes + record.size() > maxJournalLogBytes)
        throw Errno{ENOSPC};
    try {
        writeAt(m_log, m_logBytes, record);
    } catch (const Errno&) {
        orErrno(ftruncate(m_log.get(), static_cast<off_t>(m_logBytes)));
        throw;
    }
    m_logBytes += record.size();
    m_taken.insert(path);
    m_seen.erase(path);
}

void Mirror::takeHollow(const std::string& path)
{
    reach(path);
    m_taken.insert(path);
    m_seen.erase(path);
}

} // namespace cordon
