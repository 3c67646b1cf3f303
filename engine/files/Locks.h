#pragma once

#include "engine/files/ProtectedPaths.h"
#include "engine/files/View.h"

#include <chrono>
#include <set>
#include <unordered_map>

namespace cordon {

/// Decides which changes to a workspace touch a protected file, given what is on the disk: git
/// folders of any name, and the links and git settings through which the host reaches other files.
/// It looks only at the folders above a change, so a large tree costs nothing up front.
/// A check throws Errno if it cannot tell.
class Locks {
public:
    using Refusal = std::optional<Protected>;
    struct Ruling {
        Refusal refusal;
        /// The refusal is of a guarded path alone, so the change can be staged instead.
        bool mayStage = false;
        /// It is one of git's files, whose content must pass inspect() before it changes.
        bool inspect = false;
    };
    using IsOpenToWrite = std::function<bool(const Stat&)>;

    /// Moving a folder with more entries gives EXDEV, on which tools copy it file by file.
    static constexpr std::size_t maxMovedEntries = 200'000;
    static constexpr std::size_t maxInspectedBytes = 1 << 20;

    /// `hooksPath` is the core.hooksPath that git uses in the root, if any.
    Locks(const View& view, ProtectedPaths paths, const std::string& hooksPath,
          IsOpenToWrite isOpenToWrite);

    [[nodiscard]] bool hides(std::string_view path) const { return m_paths.hides(path); }

    [[nodiscard]] bool guards(std::string_view path) const
    {
        return m_paths.matchGuarded(path).has_value();
    }

    /// Its content, or a new hard link to it.
    [[nodiscard]] Ruling checkChange(const std::string& path);
    /// Its mode, from and to these, or if they are equal its times.
    [[nodiscard]] Ruling checkAttributes(const std::string& path, mode_t before, mode_t after);
    /// `type` is S_IFREG or its like. The name may exist, if a rename replaces it.
    [[nodiscard]] Ruling checkCreate(const std::string& path, mode_t type);
    [[nodiscard]] Ruling checkRemove(const std::string& path);
    /// What lies in a folder that moves.
    [[nodiscard]] Ruling checkContents(const std::string& from, const std::string& to);

    /// Narrows a ruling for a change in place. Git replaces its files whole; written piece by
    /// piece, the user's would be left cut short by a refusal.
    [[nodiscard]] Ruling inPlace(const std::string& path, const Ruling& ruling) const;
    /// Whether one of git's files may come to hold this.
    [[nodiscard]] Refusal inspect(const std::string& path, std::string_view content);
    /// The same for the content of `source`, which is to take its place.
    [[nodiscard]] Refusal inspectFile(const std::string& path, const std::string& source);

    /// The guest is about to follow this link.
    void noteLink(const std::string& path);
    /// Protected files have changed, so what they lead to must be found afresh.
    void forgetSurveys() { m_surveyValidUntil.clear(); }

private:
    using Moment = std::chrono::steady_clock::time_point;

    [[nodiscard]] Refusal match(const std::string& path, Glob::Reach reach) const;
    [[nodiscard]] static Ruling ruleOn(Refusal refusal);
    [[nodiscard]] Refusal scan(const std::string& from, const std::string& to, std::size_t& budget);

    // LocksGit.cpp
    [[nodiscard]] static std::string_view gitMarker(std::string_view name);
    [[nodiscard]] bool isGitFolder(std::string_view folder, std::string_view adding = {}) const;
    [[nodiscard]] bool isGuestsOwn(std::string_view path) const;
    [[nodiscard]] bool isInspected(const Protected& reason) const;
    [[nodiscard]] Ruling checkNewGitName(const Protected& reason, mode_t type);
    [[nodiscard]] Ruling checkTurning(const std::string& path, mode_t type);
    [[nodiscard]] bool passesAsGitFolder(const std::string& folder);
    [[nodiscard]] Refusal inspectAgainst(const std::string& path, std::string_view before,
                                         std::string_view after);
    [[nodiscard]] std::optional<std::string> ownTarget(std::string_view base,
                                                       const std::string& pointer) const;

    // LocksSurvey.cpp
    void surveyAbove(std::string_view path);
    void survey(const std::string& folder);
    void surveyEntry(const std::string& path, unsigned char type, std::size_t& budget);
    void surveyGitFolder(const std::string& folder, std::string_view workTree, std::size_t& budget);
    void surveySubmodules(const std::string& folder, std::size_t& budget);
    void protectTarget(std::string_view base, const std::string& target, const Protected& reason,
                       std::size_t& budget);

    const View& m_view;
    /// The host's.
    const Tree& m_tree;
    ProtectedPaths m_paths;
    IsOpenToWrite m_isOpenToWrite;
    /// The git folders and .git files that the guest made in this run, and may remove.
    std::set<std::string, std::less<>> m_guestsOwn;
    /// Where .git files and core.worktree point. No link may come to lie on the way.
    std::set<std::string> m_pointedAt;
    std::unordered_map<std::string, Moment> m_surveyValidUntil;
    std::map<std::pair<dev_t, ino_t>, std::pair<std::string, Protected>> m_hardLinked;
    /// Within one survey, so that links that form a circle end.
    std::set<std::string> m_followed;
};

} // namespace cordon
