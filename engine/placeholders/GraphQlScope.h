#pragma once

#include <optional>
#include <set>
#include <string>

namespace cordon {

/// The repositories that a GraphQL request to GitHub or GitLab reads, as in Remote. Empty if it
/// writes, or could reach more of anything else than the plain fields of a direct neighbour, such
/// as an author's name.
[[nodiscard]] std::optional<std::set<std::string>> repositoriesReadBy(std::string_view body);

} // namespace cordon
