#pragma once

// What planning an undo and planning an apply have in common.

#include "engine/undo/Undo.h"

#include <map>
#include <ranges>

namespace cordon {

/// One shared folder's, by path.
using Swaps = std::map<std::string, Swap>;

/// The entries of a map or a set whose paths lie below `folder`.
template <typename Map>
auto below(Map& map, const std::string& folder)
{
    if (folder.empty())
        return std::ranges::subrange{map.upper_bound(folder), map.end()};
    return std::ranges::subrange{map.lower_bound(folder + '/'), map.lower_bound(folder + '0')};
}

/// Hands a path that the user typed to `select`, which says whether anything changed there. If
/// nothing did, throws with `unchanged` and the path.
void selectTyped(const UndoRecord& record, const Path& typed, const std::string& unchanged,
                 const std::function<bool(std::size_t share, const std::string& path)>& select);

/// They are opened up meanwhile, so the intent must say how to close them again. Throws Errno.
void includeReadOnlyFolders(const Tree& tree, std::size_t share, Swaps& swaps);

/// If it is a file, appends its content to `store` and notes the place in `state`. Throws Errno.
void keepCopy(const Fd& store, const Tree& tree, const std::string& path, FileState& state);

/// Lets `keep` fill the store and add the swaps, then stores the intent. Without room for that, or
/// for the result in the shared folders, throws Error and leaves nothing behind.
void keepAndStore(const UndoRecord& record, const Undo& undo,
                  const std::function<void(const Fd& store)>& keep);

} // namespace cordon
