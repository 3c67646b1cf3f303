#pragma once

#include "engine/base/Files.h"
#include "engine/base/ToolVariables.h"

#include <vector>

namespace cordon {

/// Where the settings of the user's package tools and git are. They are read as files, since
/// asking a tool takes up to a second.
struct HostSettings {
    Variables variables;
    Path root = "/";
    /// A guest can write there, so no file there counts, whatever link leads to it.
    Path workspace;

    /// Empty if unset.
    [[nodiscard]] std::string variable(const std::string& name) const;
    /// The variable's value if it is set, or else `otherwise`.
    [[nodiscard]] Path pathIn(const std::string& name, const Path& otherwise) const;
    [[nodiscard]] Path home() const;
    [[nodiscard]] Path configHome() const;

    /// Whether it is a regular file, named by its whole path, outside the workspace.
    [[nodiscard]] bool counts(const Path& file) const;
    /// Without a byte-order mark. Empty unless the file counts and can be read.
    [[nodiscard]] std::string read(const Path& file) const;
    /// In order of name.
    [[nodiscard]] std::vector<Path> filesIn(const Path& folder) const;
};

} // namespace cordon
