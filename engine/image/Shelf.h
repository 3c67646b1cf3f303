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

/// A folder of the cache that holds the builds of one thing, of which one is current. A replaced
/// build may still serve a sandbox, so it is removed only once the host has restarted.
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

private:
    [[nodiscard]] Fd lock(const Progress& progress) const;
    void publish(const Path& draft, const Facts& facts) const;
    void sweep() const;

    Path m_cache;
    Path m_folder;
    std::string m_remedy;
};

} // namespace cordon
