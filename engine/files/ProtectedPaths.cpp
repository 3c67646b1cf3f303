#include "engine/files/ProtectedPaths.h"

#include "engine/base/Error.h"
#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <algorithm>
#include <array>

namespace cordon {
namespace {

constexpr std::string_view gitName = ".git";

} // namespace

std::string nameOf(Protection protection)
{
    return std::array{"locked", "checked", "guarded", "hidden"}.at(
        static_cast<std::size_t>(protection));
}

ProtectedPaths::ProtectedPaths(const std::vector<std::string>& locked,
                               const std::vector<std::string>& hidden)
{
    for (const std::string& pattern : hidden)
        m_hidden.push_back({Glob::asUserWrote(pattern), {Protection::Hidden, pattern}});
    for (const std::string& pattern : locked)
        m_always.push_back({Glob::asUserWrote(pattern), {Protection::Locked, pattern}});

    for (const std::string& line : split(resource("protected-paths.txt"), '\n')) {
        if (line.starts_with('#'))
            continue;
        const auto words = split(line, ' ');
        const std::string& kind = words.at(0);
        const std::string& pattern = words.at(1);
        const std::string gits = "git's " + pattern;
        if (kind == "git-locked")
            m_inGitFolder.push_back({Glob::fromRoot(pattern), {Protection::Locked, gits, pattern}});
        else if (kind == "git-checked")
            m_inGitFolder.push_back(
                {Glob::fromRoot(pattern), {Protection::Checked, gits, pattern}});
        else if (kind == "git-except")
            m_gitExceptions.push_back({Glob::fromRoot(pattern), {}});
        else if (kind == "locked")
            m_always.push_back({Glob::atAnyDepth(pattern), {Protection::Locked, pattern}});
        else if (kind == "guarded")
            m_guarded.push_back({Glob::atAnyDepth(pattern), {Protection::Guarded, pattern}});
        else if (kind == "restart")
            m_restarts.push_back(foldPath(pattern));
        else if (kind == "unguarded")
            m_unguardedFolders.push_back(pattern);
        else
            throw Error{ErrorCode::System, "protected-paths.txt has an unknown class: " + kind};
    }
}

std::optional<Protected> ProtectedPaths::match(std::string_view path,
                                               const IsGitFolder& isGitFolder,
                                               Glob::Reach reach) const
{
    const FoldedPath folded = foldPath(path);
    auto found = find(m_hidden, folded, reach);
    found = found ? found : find(m_always, folded, reach);
    found = found ? found : matchInGitFolders(folded, isGitFolder, reach);
    if (!found && !folded.empty() && folded.back() == gitName)
        return Protected{Protection::Locked, std::string{gitName}, std::string{gitName}};
    return found ? found : matchGuarded(path, reach);
}

std::optional<Protected> ProtectedPaths::matchGuarded(std::string_view path,
                                                      Glob::Reach reach) const
{
    const FoldedPath folded = foldPath(path);
    const auto found = find(m_guardedTargets, folded, reach);
    return found ? found : find(m_guarded, guardedPart(folded), reach);
}

bool ProtectedPaths::hides(std::string_view path) const
{
    return !m_hidden.empty() && find(m_hidden, foldPath(path), Glob::Reach::Covers);
}

void ProtectedPaths::add(const std::string& path, Protected reason)
{
    const auto same = [&](const Rule& rule) { return rule.glob.text() == path; };
    Rules& rules = reason.protection == Protection::Guarded ? m_guardedTargets : m_always;
    if (std::ranges::none_of(rules, same))
        rules.push_back({Glob::literal(path), std::move(reason)});
}

std::optional<Protected> ProtectedPaths::find(const Rules& rules, const FoldedPath& path,
                                              Glob::Reach reach)
{
    for (const Rule& rule : rules) {
        if (rule.glob.reach(path) >= reach)
            return rule.verdict;
    }
    return std::nullopt;
}

std::optional<Protected> ProtectedPaths::matchInGitFolders(const FoldedPath& path,
                                                           const IsGitFolder& isGitFolder,
                                                           Glob::Reach reach) const
{
    constexpr std::size_t longestPattern = 2;
    for (std::size_t depth = 0; depth < path.size(); ++depth) {
        const auto start = path.begin() + static_cast<std::ptrdiff_t>(depth);
        const std::size_t below = path.size() - depth;
        const FoldedPath rest{start,
                              start + static_cast<std::ptrdiff_t>(std::min(below, longestPattern))};
        auto found = find(m_inGitFolder, rest, reach);
        if (!found || (below <= longestPattern && find(m_gitExceptions, rest, Glob::Reach::Covers)))
            continue;
        if ((depth > 0 && path[depth - 1] == gitName) || (isGitFolder && isGitFolder(depth)))
            return found;
    }
    return std::nullopt;
}

FoldedPath ProtectedPaths::guardedPart(FoldedPath path) const
{
    // What git keeps in its folder is named after branches, and a package's files are inert.
    path.erase(std::ranges::find(path, gitName), path.end());
    path.erase(std::ranges::find_first_of(path, m_unguardedFolders), path.end());
    for (const FoldedPath& restart : m_restarts) {
        for (auto found = std::ranges::search(path, restart); !found.empty();
             found = std::ranges::search(path, restart))
            path.erase(found.begin(), found.end());
    }
    return path;
}

} // namespace cordon
