// What a guest may do to git's own files. The rule throughout: whenever a folder is a git folder,
// it holds no hook and no setting of the guest's that could run a program.

#include "engine/files/Locks.h"

#include "engine/base/Text.h"
#include "engine/files/GitRules.h"

#include <dirent.h>

namespace cordon {
namespace {

constexpr std::string_view gitFilePrefix = "gitdir: ";

bool isWorktreeRecord(std::string_view folder)
{
    return lastName(parentPath(folder)) == "worktrees";
}

} // namespace

std::string_view Locks::gitMarker(std::string_view name)
{
    const FoldedPath folded = foldPath(name);
    for (const std::string_view marker : {"HEAD", "objects", "refs", "commondir", "worktrees"}) {
        if (folded == FoldedPath{asciiLower(marker)})
            return marker;
    }
    return {};
}

bool Locks::isGitFolder(std::string_view folder, std::string_view adding) const
{
    // The host's count even where the guest has staged their deletion.
    return makesGitFolder(lastName(folder), [&](std::string_view name) {
        const std::string path = childPath(folder, name);
        return name == adding || m_tree.status(path)
               || (!m_view.onHost(path) && m_view.status(path));
    });
}

bool Locks::isGuestsOwn(std::string_view path) const
{
    // The nearest git folder decides, or the guest could claim the user's by making one above it.
    for (; !m_guestsOwn.empty() && !path.empty(); path = parentPath(path)) {
        if (m_guestsOwn.contains(path))
            return true;
        if (isGitFolder(path))
            return false;
    }
    return false;
}

bool Locks::isInspected(const Protected& reason) const
{
    const std::string& path = reason.path;
    const auto status = m_tree.status(path);
    if (reason.gitName != lastName(path) || m_paths.matchGuarded(path)
        || (status && !S_ISREG(status->st_mode)))
        return false;
    if (reason.gitName == ".git" || reason.gitName == "commondir")
        return isGuestsOwn(path);
    return reason.protection == Protection::Checked;
}

Locks::Ruling Locks::checkNewGitName(const Protected& reason, mode_t type)
{
    const std::string& path = reason.path;
    const bool isNew =
        reason.gitName == lastName(path) && !m_view.status(path) && !m_paths.matchGuarded(path);
    if (isNew && reason.gitName == ".git" && (type == S_IFDIR || type == S_IFREG))
        m_guestsOwn.insert(path);
    const Refusal above = match(std::string{parentPath(reason.path)}, Glob::Reach::Covers);
    const bool isHooksFolder = reason.gitName == "hooks" && !(above && above->gitName == "hooks");
    if (isNew && type == S_IFDIR && (reason.gitName == ".git" || isHooksFolder))
        return {};
    const bool misplaced = reason.gitName == "commondir" && !isWorktreeRecord(parentPath(path));
    if (type == S_IFREG && !misplaced && isInspected(reason))
        return {.inspect = true};
    return {reason};
}

Locks::Ruling Locks::checkTurning(const std::string& path, mode_t type)
{
    const std::string_view marker = gitMarker(lastName(path));
    const std::string folder{parentPath(path)};
    if (marker.empty() || !isGitFolder(folder, marker) || isGitFolder(folder))
        return {};
    const bool isPointer = marker == "commondir";
    if (marker != lastName(path) || m_paths.matchGuarded(path) || !passesAsGitFolder(folder)
        || (isPointer && (type != S_IFREG || !isWorktreeRecord(folder)))) {
        return {Protected{Protection::Checked,
                          "it would make a git folder with hooks or settings of the guest's",
                          {},
                          path}};
    }
    m_guestsOwn.insert(folder);
    return {.inspect = isPointer};
}

bool Locks::passesAsGitFolder(const std::string& folder)
{
    bool passes = true;
    m_view.list(folder, [&](const Tree::Entry& entry) {
        const std::string path = childPath(folder, entry.name);
        const std::string asIfGit = childPath(".git", entry.name);
        const auto reason = m_paths.match(asIfGit, {}, Glob::Reach::Leads);
        if (!reason || reason->gitName.empty())
            return;
        if (reason->protection == Protection::Checked) {
            const auto status = m_view.status(path);
            passes = passes && entry.name == reason->gitName && status && S_ISREG(status->st_mode)
                     && status->st_nlink == 1 && !m_isOpenToWrite(*status)
                     && !inspectAgainst(path, "", contentOf(m_view.treeOf(path), path, *status));
            return;
        }
        passes = passes && entry.type == DT_DIR;
        m_view.list(path, [&](const Tree::Entry& inner) {
            passes =
                passes && inner.type != DT_DIR && !m_paths.match(childPath(asIfGit, inner.name));
        });
    });
    return passes;
}

Locks::Ruling Locks::inPlace(const std::string& path, const Ruling& ruling) const
{
    if (!ruling.inspect || isGuestsOwn(path))
        return ruling;
    return {Protected{Protection::Checked,
                      "git's " + std::string{lastName(path)} + " changes only through git"}};
}

Locks::Refusal Locks::inspect(const std::string& path, std::string_view content)
{
    const auto status = m_tree.status(path);
    return inspectAgainst(path, status ? contentOf(m_tree, path, *status) : "", content);
}

Locks::Refusal Locks::inspectFile(const std::string& path, const std::string& source)
{
    const auto status = m_view.status(source);
    if (!status || status->st_nlink != 1 || m_isOpenToWrite(*status))
        return Protected{Protection::Checked, "its content could still change", {}, path};
    return inspect(path, contentOf(m_view.treeOf(source), source, *status));
}

Locks::Refusal Locks::inspectAgainst(const std::string& path, std::string_view before,
                                     std::string_view after)
{
    const std::string_view folder = parentPath(path);
    std::optional<std::string> why;
    if (after.size() > maxInspectedBytes) {
        why = "it is too large to check";
    } else if (lastName(path) == "commondir") {
        if (!isWorktreeRecord(folder) || (!after.empty() && after != "../..\n"))
            why = "a commondir must lead to the git folder that it lies in";
    } else if (lastName(path) != ".git") {
        why = whyUnsafeConfig(before, after, [&](const std::string& pointer) {
            // Only a submodule needs one, and surveys find a submodule's in later runs.
            const auto target = ownTarget(folder, pointer);
            if (!target || ('/' + path).find("/.git/modules/") == std::string::npos)
                return false;
            m_pointedAt.insert(*target);
            return true;
        });
    } else if (!after.empty()) {
        const bool wellFormed =
            after.starts_with(gitFilePrefix) && after.find('\n') == after.size() - 1;
        const auto target =
            wellFormed
                ? ownTarget(folder,
                            std::string{after.substr(gitFilePrefix.size(),
                                                     after.size() - gitFilePrefix.size() - 1)})
                : std::nullopt;
        if (target && (isGitFolder(*target) || ('/' + *target).find("/.git/") != std::string::npos))
            m_pointedAt.insert(*target);
        else
            why = "a .git file must lead to a git folder in the workspace";
    }
    return why ? Refusal{Protected{Protection::Checked, *why, {}, path}} : std::nullopt;
}

std::optional<std::string> Locks::ownTarget(std::string_view base, const std::string& pointer) const
{
    // With ".." only at its start and no link on the way, a pointer means what it spells.
    const Path spelled{pointer};
    const Path place = (m_tree.root() / base / spelled).lexically_normal();
    if (pointer != printable(pointer) || spelled.lexically_normal() != spelled
        || !isWithin(place, m_tree.root()))
        return std::nullopt;
    std::string target;
    for (const std::string& name : split(place.lexically_relative(m_tree.root()).native(), '/')) {
        target = name == "." ? target : childPath(target, name);
        if (const auto status = m_tree.status(target); status && !S_ISDIR(status->st_mode))
            return std::nullopt;
    }
    return target;
}

} // namespace cordon
