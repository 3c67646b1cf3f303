#include "engine/files/Locks.h"

#include "engine/base/Text.h"

#include <dirent.h>

#include <algorithm>

namespace cordon {
namespace {

using Reach = Glob::Reach;

/// The name as git spells it, if it is one of those that make a folder a git folder.
std::string_view gitMarker(std::string_view name)
{
    const FoldedPath folded = foldPath(name);
    for (const std::string_view marker : {"HEAD", "objects", "refs", "commondir"}) {
        if (folded == FoldedPath{asciiLower(marker)})
            return marker;
    }
    return {};
}

} // namespace

Locks::Refusal Locks::checkChange(const std::string& path)
{
    surveyAbove(path);
    if (auto refusal = match(path, Reach::Covers))
        return refusal;
    const auto status = m_hardLinked.empty() ? std::nullopt : m_tree.status(path);
    if (!status || status->st_nlink < 2)
        return std::nullopt;
    const auto twin = m_hardLinked.find({status->st_dev, status->st_ino});
    if (twin == m_hardLinked.end())
        return std::nullopt;
    return Protected{twin->second.second.protection, "a hard link to " + twin->second.first};
}

Locks::Refusal Locks::checkCreate(const std::string& path, bool isLink)
{
    surveyAbove(path);
    // A link named .github would make its target's files the workflows.
    if (auto refusal = match(path, isLink ? Reach::Leads : Reach::Covers))
        return refusal;
    const std::string_view marker = gitMarker(lastName(path));
    const std::string_view folder = parentPath(path);
    if (!marker.empty() && isGitFolder(folder, marker) && !isGitFolder(folder))
        return Protected{Protection::Checked, "it would make its folder a git folder"};
    return std::nullopt;
}

Locks::Refusal Locks::checkRemove(const std::string& path)
{
    surveyAbove(path);
    if (auto refusal = match(path, Reach::Covers))
        return refusal;
    // Without one of these the folder would stop being a git folder, and its locks would lapse.
    if (!gitMarker(lastName(path)).empty() && isGitFolder(parentPath(path)))
        return Protected{Protection::Checked, "git's " + std::string{lastName(path)}};
    return std::nullopt;
}

Locks::Refusal Locks::checkMove(const std::string& from, const std::string& to)
{
    const auto status = m_tree.status(from);
    if (!status)
        throw Errno{ENOENT};
    if (auto refusal = checkRemove(from))
        return refusal;
    if (auto refusal = checkCreate(to, S_ISLNK(status->st_mode)))
        return refusal;
    std::size_t budget = maxMovedEntries;
    return S_ISDIR(status->st_mode) ? checkContents(from, to, budget) : std::nullopt;
}

Locks::Refusal Locks::checkContents(const std::string& from, const std::string& to,
                                    std::size_t& budget)
{
    Refusal refusal;
    std::vector<std::string> folders;
    m_tree.list(from, [&](const Tree::Entry& entry) {
        if (budget-- == 0)
            throw Errno{EXDEV};
        if (entry.type == DT_DIR)
            folders.emplace_back(entry.name);
        const Reach arriving = entry.type == DT_LNK ? Reach::Leads : Reach::Covers;
        refusal = refusal ? refusal : match(childPath(from, entry.name), Reach::Covers);
        refusal = refusal ? refusal : match(childPath(to, entry.name), arriving);
    });
    for (auto name = folders.begin(); name != folders.end() && !refusal; ++name)
        refusal = checkContents(childPath(from, *name), childPath(to, *name), budget);
    return refusal;
}

Locks::Refusal Locks::match(const std::string& path, Reach reach) const
{
    const auto isGitFolderAt = [&](std::size_t depth) {
        auto names = split(path, '/');
        names.resize(depth);
        return isGitFolder(join(names, "/"));
    };
    Refusal refusal = m_paths.match(path, isGitFolderAt, reach);
    if (refusal)
        refusal->path = path;
    return refusal;
}

bool Locks::isGitFolder(std::string_view folder, std::string_view adding) const
{
    const auto has = [&](std::string_view name) {
        return name == adding || m_tree.status(childPath(folder, name));
    };
    return lastName(folder) == ".git"
           || (has("HEAD") && (has("commondir") || (has("objects") && has("refs"))));
}

} // namespace cordon
