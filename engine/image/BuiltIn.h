#pragma once

#include "engine/image/Shelf.h"

namespace cordon {

/// Of the resources that a built-in image is made from.
[[nodiscard]] std::string recipeDigest(const std::string& name);

/// Fills a draft with a built-in image.
[[nodiscard]] Shelf::Facts buildFromDebian(const std::string& name, const Path& draft,
                                           const Progress& progress);

} // namespace cordon
