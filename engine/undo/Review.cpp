#include "engine/undo/Review.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/journal/Mirror.h"
#include "engine/undo/Pending.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr int reviewVersion = 1;

constexpr const char* reviewFolderName = "review";

Path reviewFolder(const UndoRecord& record)
{
    return record.folder / reviewFolderName;
}

Path locksFile(const UndoRecord& record, std::size_t share)
{
    return reviewFolder(record) / (std::to_string(share) + ".json");
}

/// Changes in two mirrors of one folder could add up to what the locks of neither would allow.
void refuseOverlap(const UndoRecord& record, std::size_t share, const std::vector<Undo>& undos)
{
    const Path& root = record.roots.at(share);
    for (std::size_t other = 0; other < record.roots.size(); ++other) {
        const Path& held = record.roots[other];
        if (other == share || !PendingShare::exists(record, other)
            || (!isWithin(root, held) && !isWithin(held, root)))
            continue;
        if (!PendingShare{record, other, undos}.items().empty())
            throw Error{ErrorCode::Conflict, "cannot share " + root.string() + ": it overlaps "
                                                 + held.string() + ", where changes are pending"};
    }
}

} // namespace

Path beginReview(const Paths& paths, const std::string& sandboxId, std::size_t share,
                 const ShareLocks& locks)
{
    const UndoRecord record = loadUndoRecord(paths, sandboxId);
    const Fd lock = record.lock();
    const std::vector<Undo> undos = loadUndos(record);
    refuseOverlap(record, share, undos);
    makePrivateFolder(reviewFolder(record));
    writeStoredJson(
        locksFile(record, share), reviewVersion,
        {{"locked", locks.locked}, {"hidden", locks.hidden}, {"hooks_path", locks.hooksPath}});
    // What has been applied is the host's again, with whatever the user has made of it since.
    MirrorLog log{undos.size()};
    if (PendingShare::exists(record, share)) {
        const PendingShare pending{record, share, undos};
        for (const auto& [path, item] : pending.items())
            log.bases.emplace(path, item.expected);
    }
    Mirror::prepare(mirrorFolder(record, share), log);
    return mirrorFolder(record, share);
}

bool hasPendingChanges(const UndoRecord& record)
try {
    if (!isReviewed(record))
        return false;
    const Fd lock = record.lock();
    return !Pending{record}.empty();
} catch (const std::exception&) {
    return true;
}

void requireNothingPending(const Paths& paths, const Subject& subject)
{
    for (const UndoRecord& other : listUndoRecords(paths, reviewFolderName)) {
        const std::string& name = other.subject.name;
        if (name == subject.name && other.subject.id != subject.id && hasPendingChanges(other)) {
            throw Error{ErrorCode::Conflict, "an earlier sandbox named " + name
                                                 + " has pending changes; choose another name, or "
                                                   "run `cordon apply "
                                                 + other.subject.id + "` or `cordon discard "
                                                 + other.subject.id + '`'};
        }
    }
}

bool isReviewed(const UndoRecord& record)
{
    return fs::exists(reviewFolder(record));
}

Path mirrorFolder(const UndoRecord& record, std::size_t share)
{
    return reviewFolder(record) / "mirrors" / std::to_string(share);
}

ShareLocks loadShareLocks(const UndoRecord& record, std::size_t share)
{
    const Json stored = readStoredJson(locksFile(record, share), reviewVersion);
    return {stored.at("locked"), stored.at("hidden"), stored.at("hooks_path")};
}

Path reviewScratch(const UndoRecord& record)
{
    const Path folder = reviewFolder(record) / "scratch";
    removeTree(folder);
    return makePrivateFolder(folder);
}

void dropCachedFiles(const UndoRecord& record)
{
    for (std::size_t share = 0; share < record.roots.size(); ++share) {
        if (PendingShare::exists(record, share) && fs::is_directory(record.roots[share]))
            const Mirror reopened{record.roots[share], mirrorFolder(record, share)};
    }
}

void discardPendingChanges(const UndoRecord& record)
{
    const Path mirrors = mirrorFolder(record, 0).parent_path();
    const Path scratch = reviewScratch(record);
    if (fs::exists(mirrors))
        fs::rename(mirrors, scratch / "discarded");
    removeTree(scratch);
}

} // namespace cordon
