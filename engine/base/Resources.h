#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cordon {

/// The content of a file of resources/, by its name there. Throws NotFound.
[[nodiscard]] std::string_view resource(std::string_view name);

/// The names of the files below a folder of resources/, sorted: "presets/npm.toml".
[[nodiscard]] std::vector<std::string> resourcesIn(std::string_view folder);

} // namespace cordon
