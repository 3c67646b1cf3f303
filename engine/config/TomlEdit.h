#pragma once

// Changes one thing in a TOML file, and leaves its comments and its layout as they are.

#include "engine/base/Json.h"

#include <toml++/toml.h>

namespace cordon {

struct TomlEdit {
    enum class Operation { Set, Unset, Add, Remove, Replace };

    Operation operation = Operation::Set;
    /// Dotted; empty for the top level.
    std::string table;
    /// Picks one of the tables `[[table]]` by its `name`. Setting a key makes it if need be.
    std::string name;
    /// Empty only to unset such a table as a whole.
    std::string key;
    /// But for Set, an item of the list at `key`.
    Json value;
    /// The item whose place Replace gives to `value`. If the list lacks it, `value` is added.
    Json replaced;

    /// From `op`, `table`, `name`, `key`, `value` and `replaces`. Throws InvalidInput.
    [[nodiscard]] static TomlEdit from(const Json& given);
};

/// Pure. The result is read again and must mean exactly what was asked; if no way of writing the
/// change does, this throws Unsupported. Throws Error{Policy}, naming `file`, unless `text` is
/// TOML.
[[nodiscard]] std::string applyEdit(std::string text, const TomlEdit& edit,
                                    const std::string& file);

/// A date or a time becomes its text.
[[nodiscard]] Json jsonOf(const toml::node& node);

} // namespace cordon
