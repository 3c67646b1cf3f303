#include "engine/files/View.h"

#include "engine/base/Text.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace cordon {
namespace {

/// The sandbox's own trees have the folders above their entries only as they come to be needed.
Fd scaffold(const Tree& tree, std::string_view folder)
{
    if (!folder.empty() && !tree.status(folder))
        orErrno(mkdirat(scaffold(tree, parentPath(folder)).get(),
                        std::string{lastName(folder)}.c_str(), 0700));
    return tree.openFolder(folder);
}

void empty(const Tree& tree, const std::string& folder)
{
    std::vector<std::pair<std::string, bool>> entries;
    chmod(procPath(tree.openFolder(folder)).c_str(), 0700);
    tree.list(folder, [&](const Tree::Entry& entry) {
        entries.emplace_back(entry.name, entry.type == DT_DIR);
    });
    for (const auto& [name, isFolder] : entries) {
        if (isFolder)
            empty(tree, childPath(folder, name));
        orErrno(unlinkat(tree.openFolder(folder).get(), name.c_str(), isFolder ? AT_REMOVEDIR : 0));
    }
}

bool marksKept(const std::string& privatePath)
{
    return privatePath.starts_with('!');
}

Path ownFolder(const Path& scratch, const char* name)
{
    mkdirat(AT_FDCWD, (scratch / name).c_str(), 0700);
    return scratch / name;
}

} // namespace

View::View(const Path& root, const Path& scratch, const std::vector<std::string>& privatePaths,
           TreeSource* source)
    : m_host{root, source}
{
    if (scratch.empty() && std::ranges::any_of(privatePaths, marksKept))
        throw Errno{EINVAL};
    if (scratch.empty())
        return;
    m_stage.emplace(ownFolder(scratch, "staged"));
    m_private.emplace(ownFolder(scratch, "private"));
    for (const std::string& path : privatePaths) {
        if (marksKept(path))
            m_keptPaths.push_back(Glob::fromRoot(path.substr(1)));
        else
            m_privatePaths.push_back(Glob::asUserWrote(path));
    }
    // What an earlier run staged was never approved.
    clearStage();
}

View::View(const Path& root, TreeSource& source) : m_host{root, &source} {}

const Tree& View::treeOf(std::string_view path) const
{
    if (isPrivate(path) || isUnkept(path))
        return *m_private;
    return isStaged(path) ? *m_stage : m_host;
}

bool View::isPrivate(std::string_view path) const
{
    return Glob::anyCovers(m_privatePaths, path);
}

bool View::isUnkept(std::string_view path) const
{
    if (m_keptPaths.empty() || path.empty())
        return false;
    const FoldedPath folded = foldPath(path);
    return std::ranges::all_of(
        m_keptPaths, [&](const Glob& glob) { return glob.reach(folded) == Glob::Reach::None; });
}

bool View::isKept(std::string_view path) const
{
    return Glob::anyCovers(m_keptPaths, path);
}

bool View::isStaged(std::string_view path) const
{
    for (; !m_staged.empty() && !path.empty(); path = parentPath(path)) {
        if (m_staged.contains(path))
            return true;
    }
    return false;
}

Fd View::folderFor(std::string_view path) const
{
    const std::string_view folder = parentPath(path);
    const Tree& tree = treeOf(path);
    tree.prepareChange(path);
    return &tree == &treeOf(folder) ? tree.openFolder(folder) : scaffold(tree, folder);
}

bool View::mixes(std::string_view folder) const
{
    return !isPrivate(folder) && !isUnkept(folder) && !isKept(folder)
           && (hasPrivatePaths() || stagesBelow(folder));
}

void View::list(std::string_view folder, const std::function<void(const Tree::Entry&)>& visit) const
{
    if (!mixes(folder)) {
        treeOf(folder).list(folder, visit);
        return;
    }
    for (const Tree* tree : {&m_host, &*m_stage, &*m_private}) {
        tree->list(folder, [&](const Tree::Entry& entry) {
            if (&treeOf(childPath(folder, entry.name)) == tree)
                visit(entry);
        });
    }
}

bool View::stagesBelow(std::string_view folder) const
{
    const std::string prefix = childPath(folder, "");
    const auto next = m_staged.lower_bound(prefix);
    return next != m_staged.end() && next->starts_with(prefix);
}

void View::stage(const std::string& path)
{
    if (isStaged(path))
        return;
    const auto status = m_host.status(path);
    const Fd folder = scaffold(*m_stage, parentPath(path));
    if (status && S_ISDIR(status->st_mode))
        static_cast<void>(scaffold(*m_stage, path));
    else if (status)
        placeEntry(folder, lastName(path), *status, contentOf(m_host, path, *status));
    m_staged.insert(path);
}

void View::unstageFolder(const std::string& path)
{
    m_stage->list(path,
                  [&](const Tree::Entry& entry) { m_staged.insert(childPath(path, entry.name)); });
    m_staged.erase(path);
}

void View::clearStage()
{
    m_staged.clear();
    empty(*m_stage, "");
}

void View::followFolder(const std::string& from, const std::string& to) const
{
    if (!hasPrivatePaths() || !m_private->status(from))
        return;
    const Fd folder = m_private->openFolder(parentPath(from));
    const std::string name{lastName(from)};
    if (to.empty())
        unlinkat(folder.get(), name.c_str(), AT_REMOVEDIR);
    else
        renameat(folder.get(), name.c_str(), scaffold(*m_private, parentPath(to)).get(),
                 std::string{lastName(to)}.c_str());
}

std::string contentOf(const Tree& tree, std::string_view path, const Stat& status)
{
    if (S_ISLNK(status.st_mode))
        return tree.readLink(path);
    if (!S_ISREG(status.st_mode))
        throw Errno{EPERM};
    if (status.st_size > View::maxStagedBytes)
        throw Errno{EFBIG};
    return readAll(tree.open(path, O_RDONLY | O_NONBLOCK).get(), path, View::maxStagedBytes);
}

void placeEntry(const Fd& folder, std::string_view name, const Stat& status,
                const std::string& content)
{
    const std::string entry{name};
    if (S_ISLNK(status.st_mode)) {
        orErrno(symlinkat(content.c_str(), folder.get(), entry.c_str()));
    } else {
        const Fd file{
            orErrno(openat(folder.get(), entry.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           status.st_mode & 0777))};
        writeAll(file.get(), content);
        orErrno(chmod(procPath(file).c_str(), status.st_mode & 0777));
    }
    const std::array times{status.st_atim, status.st_mtim};
    orErrno(utimensat(folder.get(), entry.c_str(), times.data(), AT_SYMLINK_NOFOLLOW));
}

} // namespace cordon
