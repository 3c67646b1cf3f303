#pragma once

#include "engine/base/Glob.h"

#include <functional>
#include <map>
#include <optional>

namespace cordon {

enum class Protection { Locked, Checked, Guarded, Hidden };

[[nodiscard]] std::string nameOf(Protection protection);

struct Protected {
    Protection protection;
    /// The pattern or the reason, for a person.
    std::string rule;
    /// Where one of git's own names is the reason: .git, hooks, config and so on.
    std::string gitName;
    /// Which path of a change it is, where a change has several.
    std::string path;
};

/// Which paths of a workspace the guest may not change, by name alone: the built-in list of
/// resources/ and a policy's own. Paths are relative to the workspace.
class ProtectedPaths {
public:
    /// Whether the folder made of a path's first `depth` components is a git folder.
    using IsGitFolder = std::function<bool(std::size_t depth)>;

    ProtectedPaths(const std::vector<std::string>& locked, const std::vector<std::string>& hidden);

    /// Guarded only if nothing stricter applies. A folder named .git always counts as a git folder.
    /// With Reach::Leads, the folders on the way to a protected name count too.
    [[nodiscard]] std::optional<Protected> match(std::string_view path,
                                                 const IsGitFolder& isGitFolder = {},
                                                 Glob::Reach reach = Glob::Reach::Covers) const;
    [[nodiscard]] std::optional<Protected>
    matchGuarded(std::string_view path, Glob::Reach reach = Glob::Reach::Covers) const;
    [[nodiscard]] bool hides(std::string_view path) const;

    /// Protects one more path, which the host reaches through a protected one.
    void add(const std::string& path, Protected reason);

private:
    struct Rule {
        Glob glob;
        Protected verdict;
    };
    using Rules = std::vector<Rule>;

    [[nodiscard]] static std::optional<Protected> find(const Rules& rules, const FoldedPath& path,
                                                       Glob::Reach reach);
    [[nodiscard]] std::optional<Protected> matchInGitFolders(const FoldedPath& path,
                                                             const IsGitFolder& isGitFolder,
                                                             Glob::Reach reach) const;
    [[nodiscard]] FoldedPath guardedPart(FoldedPath path) const;

    Rules m_hidden;
    Rules m_always;
    Rules m_guarded;
    Rules m_guardedTargets;
    Rules m_inGitFolder;
    Rules m_gitExceptions;
    std::vector<FoldedPath> m_restarts;
    FoldedPath m_unguardedFolders;
};

} // namespace cordon
