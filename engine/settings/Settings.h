#pragma once

#include "engine/base/Paths.h"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace cordon {

struct Field;

/// A file in Cordon's config folder: what holds for the whole engine, where a policy holds for one
/// sandbox. Each part of the engine reads a key of its own. Calls belong to the loop's thread.
class Settings {
public:
    using Apply = std::function<void()>;
    /// Checks the key's value, which is null if it is absent, and changes nothing. What it returns
    /// puts the value into effect, and must not throw or refer to the Field.
    using Reader = std::function<Apply(const Field* value)>;

    explicit Settings(const Paths& paths, const char* name = "audit.toml")
        : m_file{paths.config / name}
    {
    }

    /// Before the first refresh().
    void add(const std::string& key, Reader reader) { m_readers[key] = std::move(reader); }

    /// Reads the file, and applies all of it if it has changed. Throws Error{Policy}, with the file
    /// and the line, and then applies nothing.
    void refresh();
    /// Throws what refresh() would if this were the file's text.
    void check(const std::string& text) const { std::ignore = changesFor(text); }

    [[nodiscard]] const Path& file() const { return m_file; }

private:
    [[nodiscard]] std::vector<Apply> changesFor(const std::string& text) const;

    Path m_file;
    std::map<std::string, Reader> m_readers;
    std::optional<std::string> m_applied;
};

/// A table's entries, by key. Fails at a key that is not among `known`, and suggests the nearest.
[[nodiscard]] std::map<std::string, Field> membersOf(const Field& table,
                                                     const std::vector<std::string>& known);

} // namespace cordon
