#pragma once

#include "engine/image/Image.h"

#include <map>

namespace cordon {

/// One finished build. Its files never change.
struct Build {
    Path folder;
    TimePoint builtAt;
    std::uintmax_t bytes = 0;
    /// Whatever the builder said about it.
    std::map<std::string, std::string> facts;
};

/// Makes `link` lead to a build's folder. While it does, the build is not removed.
void pinBuild(const Path& folder, const Path& link);
[[nodiscard]] bool isPinned(const Path& folder);
/// Removes the link, if there is one.
void unpinBuild(const Path& link);
/// Empty if there is no such link, or its build is gone or damaged.
[[nodiscard]] std::optional<Build> pinnedBuild(const Path& link);

/// A folder of the cache that holds the builds of one thing, of which one is current. A sandbox may
/// be about to pin a replaced build, so that goes only once the host has restarted, or by clear().
class Shelf {
public:
    using Facts = std::map<std::string, std::string>;
    /// Fills an empty folder. What it leaves in subfolders is scratch, and is removed. Returns
    /// nothing if it finds that the current build can stay.
    using Builder = std::function<std::optional<Facts>(const Path& draft)>;
    using Acceptable = std::function<bool(const Build&)>;

    /// `remedy` is the command that makes a new build.
    Shelf(const Path& cache, const Path& name, std::string remedy);

    /// Throws Storage if the build is damaged, or of a newer format.
    [[nodiscard]] std::optional<Build> current() const;
    /// The same, but a damaged build counts as none.
    [[nodiscard]] std::optional<Build> currentIfSound() const;

    /// The current build if it is sound and acceptable, or else a new one, which becomes current in
    /// one step. Waits for any other builder.
    Build obtain(const Acceptable& acceptable, const Builder& builder,
                 const Progress& progress) const;

    [[nodiscard]] std::vector<Path> builds() const;
    /// Those that are neither current nor pinned.
    [[nodiscard]] std::vector<Path> unused() const;
    /// Removes those.
    void clear() const;
    /// Leaves it with no current build. Returns whether it had one.
    [[nodiscard]] bool retire() const;

private:
    [[nodiscard]] Fd lock(const Progress& progress) const;
    void publish(const Path& draft, const Facts& facts) const;
    void sweep() const;

    Path m_cache;
    Path m_folder;
    std::string m_remedy;
};

} // namespace cordon
