#pragma once

#include "engine/base/Files.h"

namespace cordon {

/// Stands between a Tree and the host's folder: the tree then works on another folder, which the
/// source fills in just before each path is used.
class TreeSource {
public:
    enum class Need {
        /// The name, with its type, size, mode and times.
        Entry,
        /// A file's bytes, or a folder's entries.
        Content,
        /// It is about to be changed, made or removed.
        Change,
    };

    virtual ~TreeSource() = default;

    [[nodiscard]] virtual const Path& folder() const = 0;
    /// Throws Errno.
    virtual void provide(std::string_view path, Need need) = 0;
};

} // namespace cordon
