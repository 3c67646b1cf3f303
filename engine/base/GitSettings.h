#pragma once

#include "engine/base/Files.h"
#include "engine/base/JsonFwd.h"

#include <map>

namespace cordon {

/// The user's git settings that a sandbox needs. Each is empty if unset.
struct GitSettings {
    std::string name;
    std::string email;
    std::string hooksPath;
    /// Aliases, habits and how to sign, by their keys as git lists them.
    std::map<std::string, std::string> more;
    /// The content of the global ignore file.
    std::string ignores;
    /// If so, `ignores` is empty.
    bool ignoresTooLarge = false;

    [[nodiscard]] std::string value(const std::string& key,
                                    const std::string& otherwise = {}) const;
    [[nodiscard]] bool isOn(const std::string& key) const;
    /// As sandbox.create takes them.
    [[nodiscard]] Json describe() const;
};

/// As git itself sees them in that folder, in this process's environment. Blocks.
[[nodiscard]] GitSettings readGitSettings(const Path& folder);

} // namespace cordon
