// How Locks finds the files that the host reaches through protected ones.

#include "engine/files/Locks.h"

#include "engine/base/Text.h"
#include "engine/files/GitConfig.h"

#include <dirent.h>
#include <fcntl.h>

namespace cordon {
namespace {

/// The user can add a link or a setting while the sandbox runs.
constexpr std::chrono::seconds surveyLifetime{2};
constexpr std::size_t maxSurveyedEntries = 20'000;
constexpr std::size_t maxRememberedFolders = 100'000;
constexpr int maxLinksInPath = 40;

unsigned char typeOf(const Stat& status)
{
    return static_cast<unsigned char>(IFTODT(status.st_mode));
}

/// Where a pointer written in `base` leads, as the host would follow it: the links on the way,
/// then the target, as far as they lie in the tree.
std::vector<std::string> follow(const Tree& tree, std::string_view base, const Path& pointer)
{
    std::vector<std::string> visited;
    Path place = pointer.is_absolute() ? "/" : base.empty() ? tree.root() : tree.root() / base;
    std::vector<std::string> names = split(pointer.native(), '/');
    const auto relative = [&] { return place.lexically_relative(tree.root()).native(); };
    const auto inside = [&] { return place != tree.root() && isWithin(place, tree.root()); };
    for (std::size_t next = 0; next < names.size() && visited.size() < maxLinksInPath; ++next) {
        if (names[next] != ".")
            place = names[next] == ".." ? place.parent_path() : place / names[next];
        const auto status = inside() ? tree.status(relative()) : std::nullopt;
        if (!status || !S_ISLNK(status->st_mode))
            continue;
        const std::string target = tree.readLink(visited.emplace_back(relative()));
        const auto more = split(target, '/');
        names.insert(names.begin() + static_cast<std::ptrdiff_t>(next) + 1, more.begin(),
                     more.end());
        place = target.starts_with('/') ? "/" : place.parent_path();
    }
    if (inside())
        visited.push_back(relative());
    return visited;
}

} // namespace

Locks::Locks(const View& view, ProtectedPaths paths, const std::string& hooksPath,
             IsOpenToWrite isOpenToWrite)
    : m_view{view}, m_tree{view.host()}, m_paths{std::move(paths)},
      m_isOpenToWrite{std::move(isOpenToWrite)}
{
    std::size_t budget = maxSurveyedEntries;
    if (!hooksPath.empty())
        protectTarget("", hooksPath, {Protection::Locked, "git's core.hooksPath"}, budget);
}

void Locks::noteLink(const std::string& path)
{
    std::size_t budget = maxSurveyedEntries;
    m_followed.clear();
    if (m_view.onHost(path))
        surveyEntry(path, DT_LNK, budget);
}

void Locks::surveyAbove(std::string_view path)
{
    if (m_surveyValidUntil.size() > maxRememberedFolders)
        m_surveyValidUntil.clear();
    while (!path.empty()) {
        path = parentPath(path);
        const Moment start = std::chrono::steady_clock::now();
        const std::string folder{path};
        if (start < m_surveyValidUntil[folder])
            continue;
        survey(folder);
        // Surveys of a huge folder are spaced out, to take a fiftieth of the time at most.
        const Moment end = std::chrono::steady_clock::now();
        m_surveyValidUntil[folder] = end + surveyLifetime + (end - start) * 50;
    }
}

void Locks::survey(const std::string& folder)
{
    std::size_t budget = maxSurveyedEntries;
    m_followed.clear();
    m_tree.list(folder, [&](const Tree::Entry& entry) {
        // Matching a bare name is quick, and finds all built-in patterns.
        if (entry.type == DT_LNK || m_paths.match(entry.name, {}, Glob::Reach::Leads))
            surveyEntry(childPath(folder, entry.name), entry.type, budget);
    });
    if (isGitFolder(folder))
        surveyGitFolder(folder, lastName(folder) == ".git" ? parentPath(folder) : folder, budget);
}

void Locks::surveyEntry(const std::string& path, unsigned char type, std::size_t& budget)
{
    const Refusal reason = match(path, type == DT_REG ? Glob::Reach::Covers : Glob::Reach::Leads);
    if (!reason || budget == 0 || !m_followed.insert(path).second)
        return;
    --budget;
    if (lastName(path) == ".git") {
        constexpr std::string_view prefix = "gitdir: ";
        std::string pointer = type == DT_LNK ? m_tree.readLink(path) : ".git";
        if (type == DT_REG) {
            const std::string line = readAll(m_tree.open(path, O_RDONLY).get(), path, 8192);
            pointer = trimmed(line.substr(line.starts_with(prefix) ? prefix.size() : 0));
        }
        if (const auto visited = follow(m_tree, parentPath(path), pointer); !visited.empty())
            surveyGitFolder(visited.back(), parentPath(path), budget);
    } else if (type == DT_LNK && reason->protection != Protection::Hidden) {
        protectTarget(parentPath(path), m_tree.readLink(path),
                      {reason->protection, path + " leads here"}, budget);
    } else if (type == DT_DIR) {
        m_tree.list(path, [&](const Tree::Entry& entry) {
            surveyEntry(childPath(path, entry.name), entry.type, budget);
        });
    } else if (const auto status = m_tree.status(path); status && status->st_nlink > 1) {
        m_hardLinked.insert({{status->st_dev, status->st_ino}, {path, *reason}});
    }
}

void Locks::surveyGitFolder(const std::string& folder, std::string_view workTree,
                            std::size_t& budget)
{
    surveySubmodules(childPath(folder, "modules"), budget);
    for (const std::string_view name : {"hooks", "info", "config", "config.worktree"}) {
        const std::string path = childPath(folder, name);
        const auto status = m_tree.status(path);
        if (!status)
            continue;
        surveyEntry(path, typeOf(*status), budget);
        if (!name.starts_with("config"))
            continue;
        const GitPointers pointers = readGitPointers(m_tree.root() / path);
        for (const std::string& target : pointers.hookFolders)
            protectTarget(workTree, target, {Protection::Locked, "git's core.hooksPath"}, budget);
        for (const std::string& target : pointers.includes)
            protectTarget(folder, target, {Protection::Checked, "git's config includes it"},
                          budget);
    }
}

void Locks::surveySubmodules(const std::string& folder, std::size_t& budget)
{
    if (budget == 0)
        return;
    --budget;
    if (!isGitFolder(folder)) {
        m_tree.list(folder, [&](const Tree::Entry& entry) {
            if (entry.type == DT_DIR)
                surveySubmodules(childPath(folder, entry.name), budget);
        });
        return;
    }
    for (const char* name : {"config", "config.worktree"}) {
        for (const std::string& pointer :
             readGitPointers(m_tree.root() / folder / name).workTrees) {
            if (const auto target = ownTarget(folder, pointer))
                m_pointedAt.insert(*target);
        }
    }
    surveySubmodules(childPath(folder, "modules"), budget);
}

void Locks::protectTarget(std::string_view base, const std::string& target, const Protected& reason,
                          std::size_t& budget)
{
    const auto visited = follow(m_tree, base, target);
    for (const std::string& path : visited)
        m_paths.add(path, reason);
    const auto status = visited.empty() ? std::nullopt : m_tree.status(visited.back());
    if (status)
        surveyEntry(visited.back(), typeOf(*status), budget);
}

} // namespace cordon
