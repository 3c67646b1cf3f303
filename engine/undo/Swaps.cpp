#include "engine/undo/Swaps.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fcntl.h>
#include <sys/statvfs.h>

#include <cstring>
#include <set>

namespace cordon {
namespace {

/// A file is written beside the one that it replaces, after all removals.
bool hasRoom(const Path& root, std::size_t share, const std::vector<Swap>& swaps)
{
    struct statvfs disk{};
    if (statvfs(root.c_str(), &disk) < 0 || disk.f_blocks == 0)
        return true;
    const auto blocksOf = [&](const FileState& state) {
        return state.isFile() ? (state.size + disk.f_frsize - 1) / disk.f_frsize
                              : std::uint64_t{state.isFolder()};
    };
    std::uint64_t room = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    std::uint64_t growth = 0;
    std::uint64_t largestReplaced = 0;
    for (const Swap& swap : swaps) {
        if (swap.share != share)
            continue;
        const std::uint64_t replaced = std::min(blocksOf(swap.before), blocksOf(swap.after));
        room += swap.after.exists() ? 0 : blocksOf(swap.before);
        growth += blocksOf(swap.after) - replaced;
        largestReplaced = std::max(largestReplaced, replaced);
    }
    return growth + largestReplaced <= room;
}

} // namespace

void selectTyped(const UndoRecord& record, const Path& typed, const std::string& unchanged,
                 const std::function<bool(std::size_t, const std::string&)>& select)
{
    const Path plain = (typed / "").lexically_normal().parent_path();
    std::error_code unreadable;
    const Path real =
        std::filesystem::weakly_canonical(plain.parent_path(), unreadable) / plain.filename();
    bool shared = false;
    for (const Path& path : {plain, real}) {
        for (std::size_t share = 0; share < record.roots.size(); ++share) {
            if (record.roots[share].empty() || !isWithin(path, record.roots[share]))
                continue;
            shared = true;
            const Path relative = path.lexically_relative(record.roots[share]);
            if (select(share, relative == "." ? "" : relative.native()) || relative == ".")
                return;
        }
    }
    if (shared)
        throw Error{ErrorCode::NotFound, unchanged + printable(plain.native())};
    throw Error{ErrorCode::InvalidInput,
                printable(plain.native()) + " is not in a folder that the sandbox could change"};
}

void includeReadOnlyFolders(const Tree& tree, std::size_t share, Swaps& swaps)
{
    std::set<std::string> folders;
    for (const auto& [path, swap] : swaps)
        folders.emplace(parentPath(path));
    for (const std::string& folder : folders) {
        const FileState state = stateAt(tree, folder, false);
        if (state.isFolder() && (state.mode & S_IRWXU) != S_IRWXU)
            swaps.try_emplace(folder, Swap{share, folder, state, state});
    }
}

void keepCopy(const Fd& store, const Tree& tree, const std::string& path, FileState& state)
{
    if (!state.isFile())
        return;
    state.copy = FileState::Copy::InUndo;
    state.offset = static_cast<std::uint64_t>(statusOf(store).st_size);
    copyBytes(openRegular(tree, path, O_RDONLY), 0, store, state.offset, state.size);
}

void keepAndStore(const UndoRecord& record, const Undo& undo,
                  const std::function<void(const Fd&)>& keep)
{
    const Fd store = openFile(record.folder / undoContentName, O_RDWR | O_CREAT);
    const off_t size = statusOf(store).st_size;
    const auto giveUp = [&](const std::string& why) {
        // An intent that is in place needs its contents, even if it could not be flushed.
        if (!hasInterruptedUndo(record))
            checked(ftruncate(store.get(), size), "clear away the copies");
        throw Error{ErrorCode::Storage,
                    (undo.applies ? "nothing was applied: " : "nothing was undone: ") + why};
    };
    try {
        keep(store);
        orErrno(fdatasync(store.get()));
        for (std::size_t share = 0; share < record.roots.size(); ++share) {
            if (!hasRoom(record.roots[share], share, undo.swaps))
                throw Error{ErrorCode::Storage,
                            "there is not enough room in " + record.roots[share].string()};
        }
        storeIntent(record, undo);
    } catch (const Errno& failure) {
        giveUp(std::string{"what it replaces cannot be kept: "} + std::strerror(failure.number));
    } catch (const Error& error) {
        giveUp(error.what());
    }
}

} // namespace cordon
