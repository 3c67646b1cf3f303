#include "engine/undo/UndoStore.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"
#include "engine/undo/GitState.h"
#include "engine/undo/Review.h"

#include <sys/stat.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr int storeVersion = 1;
constexpr const char* descriptionName = "record.json";

Path folderOf(const Paths& paths, const std::string& sandboxId)
{
    return paths.data / "undo" / sandboxId;
}

std::uint64_t bytesIn(const Path& folder)
{
    std::uint64_t bytes = 0;
    std::error_code gone;
    for (fs::recursive_directory_iterator at{folder, gone}, end; at != end; at.increment(gone)) {
        struct stat status{};
        if (lstat(at->path().c_str(), &status) == 0)
            bytes += static_cast<std::uint64_t>(status.st_blocks) * 512;
    }
    return bytes;
}

std::optional<UndoRecord> recordIfReadable(const Paths& paths, const std::string& sandboxId)
try {
    return loadUndoRecord(paths, sandboxId);
} catch (const std::exception&) {
    return std::nullopt;
}

/// One at a time, since there may be a great many.
void forEachRecord(const Paths& paths, const char* having,
                   const std::function<void(UndoRecord)>& visit)
{
    std::error_code none;
    for (const auto& entry : fs::directory_iterator{paths.data / "undo", none}) {
        if (!entry.is_directory(none) || !exists(entry.path() / having, none))
            continue;
        if (auto record = recordIfReadable(paths, entry.path().filename()))
            visit(std::move(*record));
    }
}

} // namespace

void pruneUndoRecords(const Paths& paths, const std::string& spared, Duration maxAge,
                      std::uint64_t maxBytes)
{
    const Fd lock = lockFile(makePrivateFolder(paths.data / "undo") / "lock");
    std::vector<std::pair<TimePoint, std::string>> starts;
    forEachRecord(paths, "", [&](const UndoRecord& record) {
        starts.emplace_back(record.startedAt, record.subject.id);
    });
    std::ranges::sort(starts, std::greater{});
    std::uint64_t bytes = 0;
    for (const auto& [startedAt, id] : starts) {
        const std::uint64_t own = bytesIn(folderOf(paths, id));
        if ((systemNow() - startedAt <= maxAge && bytes + own <= maxBytes) || id == spared
            || fs::exists(paths.data / "sandboxes" / id)) {
            bytes += own;
        } else if (const auto record = recordIfReadable(paths, id)) {
            if (hasInterruptedUndo(*record))
                bytes += own;
            else if (!hasPendingChanges(*record))
                removeTree(record->folder);
        }
    }
}

void beginUndoRecord(const Paths& paths, const Subject& subject, const Path& workspace)
{
    const Path folder = makePrivateFolder(folderOf(paths, subject.id));
    const Fd lock = lockFile(folder / "lock");
    const bool isFirst = !fs::exists(folder / descriptionName);
    const TimePoint now = systemNow();
    const TimePoint createdAt = isFirst ? now : loadUndoRecord(paths, subject.id).createdAt;
    if (isFirst)
        noteGitStart(folder, workspace);
    forgetIndex(folder);
    writeStoredJson(folder / descriptionName, storeVersion,
                    {{"name", subject.name},
                     {"project", subject.project},
                     {"runtime", subject.runtime},
                     {"isolation_level", subject.isolationLevel},
                     {"agent_id", subject.agentId},
                     {"workspace", workspace.string()},
                     {"created_at", formatTime(createdAt)},
                     {"started_at", formatTime(now)}});
}

Path undoFolder(const Paths& paths, const std::string& sandboxId, std::size_t share,
                const Path& root)
{
    const Path journal = makePrivateFolder(folderOf(paths, sandboxId) / std::to_string(share));
    const Path note = journal.string() + ".root";
    if (!fs::exists(note))
        replaceFile(note, root.native());
    else if (readFile(note) != root.native())
        throw Error{ErrorCode::Conflict, "this sandbox's undo data belongs to " + readFile(note)
                                             + ", not to " + root.string()};
    return journal;
}

UndoRecord loadUndoRecord(const Paths& paths, const std::string& sandboxId)
try {
    const Path folder = folderOf(paths, sandboxId);
    const Json stored = readStoredJson(folder / descriptionName, storeVersion);
    const auto text = [&](const char* name) { return stored.at(name).get<std::string>(); };
    UndoRecord record{folder,
                      {sandboxId, text("name"), text("project"), text("runtime"),
                       text("isolation_level"), text("agent_id")},
                      text("workspace"),
                      parseTime(text("created_at")),
                      parseTime(text("started_at"))};
    for (const auto& entry : fs::directory_iterator{folder}) {
        if (entry.path().extension() != ".root")
            continue;
        const std::size_t share = std::stoul(entry.path().stem());
        record.roots.resize(std::max(record.roots.size(), share + 1));
        record.roots[share] = readFile(entry.path());
    }
    return record;
} catch (const Json::exception&) {
    throw Error{ErrorCode::Storage, "the undo data of " + sandboxId + " is damaged"};
}

std::vector<UndoRecord> listUndoRecords(const Paths& paths, const char* having)
{
    std::vector<UndoRecord> records;
    forEachRecord(paths, having, [&](UndoRecord record) { records.push_back(std::move(record)); });
    std::ranges::sort(records, std::greater{}, &UndoRecord::startedAt);
    return records;
}

UndoRecord findUndoRecord(const Paths& paths, const std::string& nameOrId)
{
    // Every run ends with a question by id, which must not cost more as runs add up.
    if (nameOrId.find_first_not_of("0123456789abcdef") == std::string::npos) {
        if (auto record = recordIfReadable(paths, nameOrId))
            return std::move(*record);
    }
    std::optional<UndoRecord> newest;
    forEachRecord(paths, "", [&](UndoRecord record) {
        if ((record.subject.name == nameOrId || record.subject.id == nameOrId)
            && (!newest || record.startedAt > newest->startedAt))
            newest = std::move(record);
    });
    if (newest)
        return std::move(*newest);
    // If one is there that cannot be read, loading it says why.
    std::error_code none;
    for (const auto& entry : fs::directory_iterator{paths.data / "undo", none}) {
        if (fs::exists(entry.path() / descriptionName, none))
            static_cast<void>(loadUndoRecord(paths, entry.path().filename()));
    }
    throw Error{ErrorCode::NotFound,
                "there is no undo data for " + printable(nameOrId)
                    + ": no sandbox had that name, or its data passed the age or size limit"};
}

} // namespace cordon
