#include "engine/disks/Snapshots.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/image/Tools.h"

#include <fcntl.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr int snapshotFormatVersion = 1;
constexpr std::size_t maxSnapshots = 100;
constexpr const char* snapshotManifest = "snapshot.json";
constexpr std::array ownThings{diskFileName, diskFolderName, "shares"};

void copyThings(const Path& from, const Path& to)
{
    for (const char* thing : ownThings) {
        if (exists(from / thing))
            copyTree(from / thing, to / thing);
    }
}

/// Fills a folder beside the snapshots, which is durable when `use` gets it, and then gone.
void withDraft(const SandboxPlaces& places, const std::function<void(const Path&)>& fill,
               const std::function<void(const Path&)>& use)
{
    const Path draft = places.snapshots / (".draft-" + randomHex(4));
    try {
        fill(makePrivateFolder(draft));
        checked(syncfs(openFile(draft, O_RDONLY).get()), "save the copy");
        use(draft);
    } catch (...) {
        removeTree(draft);
        throw;
    }
    removeTree(draft);
}

} // namespace

std::vector<DiskSnapshot> listSnapshots(const SandboxPlaces& places)
{
    std::vector<DiskSnapshot> snapshots;
    std::error_code none;
    for (const Path& folder : fs::directory_iterator{places.snapshots, none}) {
        if (folder.filename().native().starts_with('.'))
            continue;
        const Json stored = readStoredJson(folder / snapshotManifest, snapshotFormatVersion);
        snapshots.push_back(
            {folder.filename(), parseTime(stored.at("taken_at").get<std::string>()), folder});
    }
    std::ranges::sort(snapshots, {}, &DiskSnapshot::takenAt);
    return snapshots;
}

DiskSnapshot findSnapshot(const SandboxPlaces& places, const std::string& name)
{
    const auto snapshots = listSnapshots(places);
    if (snapshots.empty())
        throw Error{ErrorCode::NotFound, "it has no snapshot; `cordon snapshot save` takes one"};
    const auto found = std::ranges::find(snapshots, name, &DiskSnapshot::name);
    if (found == snapshots.end() && !name.empty()) {
        throw Error{ErrorCode::NotFound, "it has no snapshot named \"" + printable(name)
                                             + "\"; `cordon snapshot ls NAME` lists them"};
    }
    return name.empty() ? snapshots.back() : *found;
}

std::string newSnapshotName(const SandboxPlaces& places, const std::string& name)
{
    std::size_t number = listSnapshots(places).size() + 1;
    if (number > maxSnapshots) {
        throw Error{ErrorCode::Conflict, "a sandbox has at most " + std::to_string(maxSnapshots)
                                             + " snapshots; `cordon snapshot rm` removes one"};
    }
    if (!name.empty() && exists(places.snapshots / checkedName(name, "a snapshot")))
        throw Error{ErrorCode::Conflict, "it already has a snapshot named " + name};
    while (exists(places.snapshots / std::to_string(number)))
        ++number;
    return name.empty() ? std::to_string(number) : name;
}

void copyOwnThings(Runtime& runtime, const GuestRef& guest, const Path& to)
{
    copyThings(guest.folder, to);
    runtime.fetchDisk(guest, to);
}

DiskSnapshot takeSnapshot(const SandboxPlaces& places, Runtime& runtime, const GuestRef& guest,
                          const std::string& name)
{
    DiskSnapshot snapshot{name, systemNow(), places.snapshots / name};
    withDraft(
        places,
        [&](const Path& draft) {
            copyOwnThings(runtime, guest, draft);
            writeStoredJson(draft / snapshotManifest, snapshotFormatVersion,
                            {{"taken_at", formatTime(snapshot.takenAt)}});
        },
        [&](const Path& draft) { fs::rename(draft, snapshot.folder); });
    return snapshot;
}

void restoreSnapshot(const DiskSnapshot& snapshot, const SandboxPlaces& places)
{
    withDraft(
        places,
        [&](const Path& draft) {
            copyThings(snapshot.folder, draft);
            if (!exists(snapshot.folder / snapshotManifest))
                throw Error{ErrorCode::NotFound, "the snapshot " + snapshot.name + " was removed"};
        },
        [&](const Path& draft) {
            for (const char* thing : ownThings) {
                const Path target = places.folder / thing;
                if (is_directory(target))
                    fs::rename(target, draft / (std::string{"old-"} + thing));
                if (exists(draft / thing))
                    fs::rename(draft / thing, target);
            }
        });
}

} // namespace cordon
