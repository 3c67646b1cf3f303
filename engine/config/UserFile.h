#pragma once

#include "engine/audit/Event.h"
#include "engine/base/Files.h"
#include "engine/base/JsonFwd.h"

#include <functional>

namespace cordon {

/// A TOML file that the user writes, as it was at one moment. Calls block.
class UserFile {
public:
    /// In a workspace, a guest may write beside it.
    enum class Place { Own, Workspace };

    /// An absent file reads as empty. Throws Error{Policy} for anything but a small, regular file.
    explicit UserFile(Path path, Place place = Place::Own);

    [[nodiscard]] const Path& path() const { return m_path; }
    [[nodiscard]] const std::string& text() const { return m_text; }
    /// `file`, `exists`, `writable`, `text` and `digest`.
    [[nodiscard]] Json describe() const;

    /// The text after a call's `edits`, or its `text`. Throws Conflict if the call's `digest` is
    /// that of another version, and whatever `check` throws at that text.
    [[nodiscard]] std::string edited(const Json& params,
                                     const std::function<void(const std::string&)>& check) const;
    /// Keeps its mode, and any link that leads to it.
    void save(std::string text);
    /// The record of the call that saved it.
    [[nodiscard]] Event changeEvent(const Json& params) const;

private:
    Path m_path;
    Place m_place;
    std::string m_text;
};

} // namespace cordon
