#pragma once

// Everything here blocks, and may be called from several threads and processes at once. The cache
// is written only when it lacks what is asked for.

#include "engine/base/Paths.h"
#include "engine/base/Time.h"

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cordon {

struct Build;
class Shelf;

constexpr const char* defaultImage = "default";
constexpr const char* vmImage = "vm";
inline constexpr std::array builtInImages{defaultImage, vmImage, "browser"};

/// What a guest boots. Its files never change, and stay while a sandbox pins them.
struct Image {
    enum class Kind { BuiltIn, Imported, Recipe };

    std::string name;
    Kind kind = Kind::BuiltIn;
    std::string id;
    Path folder;
    Path kernel;  ///< An ELF vmlinux, for PVH.
    Path modules; ///< A newc archive of /modules/NN-name.ko, in load order.
    Path root;    ///< erofs.
    /// Of a recipe: the disk of the sandbox that ran it, whose system lies over the root.
    Path layer;
    TimePoint builtAt;
    std::string kernelRelease;
    /// The digest of what it was built from.
    std::string recipe;
    /// Where it was imported from, or the workspace whose recipe it is.
    std::string source;
    /// What its programs expect.
    std::map<std::string, std::string> environment;
    std::uintmax_t bytes = 0;
    /// Built from another recipe than this Cordon's, so that buildImage() would replace it.
    bool outdated = false;
    /// Whether the call that returned it also built it.
    bool rebuilt = false;

    /// Whether it has missed more than a week of updates.
    [[nodiscard]] bool isOld() const { return systemNow() - builtAt > std::chrono::days{7}; }
    /// The command that makes it afresh.
    [[nodiscard]] std::string renewal() const;
};

/// Gets a sentence for each step, on the calling thread. Throwing from it abandons the work.
using Progress = std::function<void(const std::string&)>;

[[nodiscard]] bool isBuiltIn(std::string_view name);
/// Throws InvalidInput for a name that no image can have.
[[nodiscard]] Shelf imageShelf(const Paths& paths, const std::string& name);
[[nodiscard]] Image describeImage(Build build);
/// Of those that are in the cache, sound or not.
[[nodiscard]] std::vector<std::string> imageNames(const Paths& paths);

/// Empty if none was built. Throws Storage if it is damaged, or of a newer format.
[[nodiscard]] std::optional<Image> findImage(const Paths& paths,
                                             const std::string& name = defaultImage);

/// Of a built-in one. Returns at once if a sound image of this recipe exists, unless forced. A
/// failure leaves the previous image in place.
Image buildImage(const Paths& paths, bool force, const Progress& progress,
                 const std::string& name = defaultImage);

/// The image, built now if it is built in and missing. Throws NotFound for any other.
[[nodiscard]] Image ensureImage(const Paths& paths, const std::string& name,
                                const Progress& progress);

/// The content of an erofs file as a folder beside it, extracted on first use. The files belong to
/// this user, and none is set-uid or set-gid.
[[nodiscard]] Path unpacked(const Path& erofsFile, const Progress& progress);

} // namespace cordon
