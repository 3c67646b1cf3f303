#include "engine/undo/Flags.h"

#include "engine/base/Resources.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

bool isExecutable(const FileState& state)
{
    return state.isFile() && (state.mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0;
}

/// By name, or through other links. Nothing is opened.
bool leaves(const Path& root, const std::string& link, const std::string& target)
{
    const Path named = root / parentPath(link) / target;
    std::error_code unknown;
    const Path reached = std::filesystem::weakly_canonical(named, unknown);
    return !isWithin(named, root) || (!unknown && !isWithin(reached, root));
}

} // namespace

Flags::Flags()
{
    std::string reason;
    for (const std::string& line : split(resource("flagged-paths.txt"), '\n')) {
        if (line.starts_with('['))
            reason = line.substr(1, line.size() - 2);
        else if (line.starts_with('#'))
            continue;
        else if (reason == "unflagged")
            m_unflagged.push_back(line);
        else
            m_rules.emplace_back(Glob::fromRoot(line), reason);
    }
}

std::string Flags::reasonFor(const Change& change, const Path& root) const
{
    if (S_ISLNK(change.after.mode) && leaves(root, change.path, change.after.target))
        return "link that leaves the workspace";
    const FoldedPath path = foldPath(change.path);
    if (path.empty() || std::ranges::find_first_of(path, m_unflagged) != path.end())
        return {};
    if (m_protected.matchGuarded(change.path))
        return "guarded file";
    if (change.after.isFolder() || (!change.after.exists() && change.before.state.isFolder()))
        return {};
    const FoldedPath name{path.back()};
    for (const auto& [glob, reason] : m_rules) {
        if (glob.reach(name) == Glob::Reach::Covers)
            return reason;
    }
    return isExecutable(change.after) && !isExecutable(change.before.state) ? "new executable" : "";
}

} // namespace cordon
