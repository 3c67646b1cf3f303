#pragma once

// Images that take their kernel from another. Calls block.

#include "engine/image/Image.h"

namespace cordon {

struct ImportSource {
    /// With skopeo's name for its transport: "docker://example.org/tools:1".
    std::string reference;
    /// What the image is called unless the user says.
    std::string name;
};

/// What the user means by `typed`: a registry's image, an OCI folder or archive, or the `image` of
/// a devcontainer.json, which may be named by its project's folder. Paths count from `folder`.
[[nodiscard]] ImportSource importSourceOf(const std::string& typed, const Path& folder);

/// Replaces any imported image of that name.
Image importImage(const Paths& paths, const ImportSource& source, const Progress& progress);

/// The name of the image that a recipe with this digest makes.
[[nodiscard]] std::string recipeImageName(const std::string& digest);

/// Makes that image from the disk of the sandbox that ran the recipe on `base`.
Image storeRecipeImage(const Paths& paths, const std::string& digest, const Image& base,
                       const Path& disk, const Path& workspace);

} // namespace cordon
