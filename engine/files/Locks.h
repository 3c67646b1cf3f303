#pragma once

#include "engine/files/ProtectedPaths.h"
#include "engine/files/Tree.h"

#include <chrono>
#include <set>
#include <unordered_map>

namespace cordon {

/// Decides which changes to a workspace touch a protected file, given what is on the disk: git
/// folders of any name, and the links and git settings through which the host reaches other files.
/// It looks only at the folders above a change, so a large tree costs nothing up front.
/// Each check returns why the change is refused, and throws Errno if it cannot tell.
class Locks {
public:
    using Refusal = std::optional<Protected>;

    /// Moving a folder with more entries gives EXDEV, on which tools copy it file by file.
    static constexpr std::size_t maxMovedEntries = 200'000;

    /// `hooksPath` is the core.hooksPath that git uses in the root, if any.
    Locks(const Tree& tree, ProtectedPaths paths, const std::string& hooksPath);

    [[nodiscard]] bool hides(std::string_view path) const { return m_paths.hides(path); }

    /// Its content, mode or times, or a new hard link to it.
    [[nodiscard]] Refusal checkChange(const std::string& path);
    [[nodiscard]] Refusal checkCreate(const std::string& path, bool isLink);
    [[nodiscard]] Refusal checkRemove(const std::string& path);
    [[nodiscard]] Refusal checkMove(const std::string& from, const std::string& to);

    /// The guest is about to follow this link.
    void noteLink(const std::string& path);

private:
    using Moment = std::chrono::steady_clock::time_point;

    [[nodiscard]] Refusal match(const std::string& path, Glob::Reach reach) const;
    [[nodiscard]] bool isGitFolder(std::string_view folder, std::string_view adding = {}) const;
    [[nodiscard]] Refusal checkContents(const std::string& from, const std::string& to,
                                        std::size_t& budget);

    void surveyAbove(std::string_view path);
    void survey(const std::string& folder);
    void surveyEntry(const std::string& path, unsigned char type, std::size_t& budget);
    void surveyGitFolder(const std::string& folder, std::string_view workTree, std::size_t& budget);
    void protectTarget(std::string_view base, const std::string& target, const Protected& reason,
                       std::size_t& budget);

    const Tree& m_tree;
    ProtectedPaths m_paths;
    std::unordered_map<std::string, Moment> m_surveyValidUntil;
    std::map<std::pair<dev_t, ino_t>, std::pair<std::string, Protected>> m_hardLinked;
    /// Within one survey, so that links that form a circle end.
    std::set<std::string> m_followed;
};

} // namespace cordon
