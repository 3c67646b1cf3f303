// Guarded changes, which only the guest sees until they are approved.

#include "engine/files/FileGate.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>

namespace cordon {

using Kind = HostChange::Kind;

void FileGate::stage(const std::string& path)
{
    if (m_view.isStaged(path))
        return;
    m_view.stage(path);
    ++m_stageVersion;
    followFile(path);
}

void FileGate::surfaceAbove(const std::string& path)
{
    const std::string folder{parentPath(path)};
    if (!m_view.isStaged(folder))
        return;
    surfaceAbove(folder);
    const mode_t mode = statusOf(m_view.treeOf(folder).openFolder(folder)).st_mode & ALLPERMS;
    if (m_view.host().status(folder))
        throw Errno{EBUSY};
    m_view.unstageFolder(folder);
    m_ownNames.emplace(lastName(folder));
    perform({.verb = "mkdir", .path = folder, .created = true}, Kind::Create, [&] {
        orErrno(
            mkdirat(m_view.folderFor(folder).get(), std::string{lastName(folder)}.c_str(), mode));
    });
    followFile(folder);
}

Node* FileGate::nodeAt(std::string_view path)
{
    Node* node = &m_nodes.at(Nodes::rootId);
    for (const std::string& name : split(path, '/'))
        node = node != nullptr ? Nodes::child(*node, name) : nullptr;
    return node;
}

void FileGate::followFile(const std::string& path)
{
    Node* node = nodeAt(path);
    const auto status = m_view.status(path);
    if (node == nullptr || !status)
        return;
    // Its other names stay with the old file.
    Node* folder = parentPath(path).empty() ? &m_nodes.at(Nodes::rootId) : nodeAt(parentPath(path));
    Nodes::prefer(*node, *folder, lastName(path));
    for (const auto& [otherFolder, otherName] : std::vector{node->otherNames})
        invalidate(*otherFolder, otherName);
    node->device = status->st_dev;
    node->inode = status->st_ino;
    node->kept = {};
    if (m_view.isLogin(path)) {
        node->unwatched = true;
        invalidateName(*folder, lastName(path));
    }
    if (node->type == S_IFDIR) {
        m_watcher.unwatch(*node);
        m_watcher.watch(*node, m_view.treeOf(path).openFolder(path));
    }
    for (const std::uint64_t id : node->handles) {
        Handle& opened = handle(id);
        // What it wrote so far is over. If it cannot be opened again, it writes no more.
        const bool writable = std::exchange(opened.writable, false);
        endWriting(opened);
        opened.step = 0;
        opened.recorded = false;
        opened.file = openNode(*node, writable ? O_RDWR : O_RDONLY);
        opened.writable = writable;
    }
}

bool FileGate::isWritingToStage() const
{
    return std::ranges::any_of(m_handles, [this](const auto& entry) {
        const auto path =
            entry.second.writable ? Nodes::pathIfAny(m_nodes.at(entry.second.node)) : std::nullopt;
        return path && m_view.isStaged(*path);
    });
}

void FileGate::applyStaged(const StagedChanges& changes, const std::string& approval)
{
    emptyStage();
    const auto lifted = m_view.substitutes() != nullptr ? m_view.substitutes()->lift() : nullptr;
    m_pid = 0;
    m_approval = approval;
    auto unwritten = changes.all().begin();
    std::string why;
    try {
        std::for_each(changes.all().rbegin(), changes.all().rend(),
                      [this](const auto& change) { applyChange(change, true); });
        for (; unwritten != changes.all().end(); ++unwritten)
            applyChange(*unwritten, false);
    } catch (const Errno& failure) {
        why = std::strerror(failure.number);
    } catch (const Error& error) {
        why = error.what();
    }
    for (; unwritten != changes.all().end(); ++unwritten) {
        record({.verb = unwritten->after ? "write" : "delete",
                .path = unwritten->path,
                .outcome = FileEvent::Outcome::Withheld,
                .reason = "it was approved, but writing failed: " + why});
    }
    m_locks->forgetSurveys();
}

void FileGate::applyChange(const StagedChanges::Change& change, bool removing)
{
    const std::string name{lastName(change.path)};
    const auto isFile = [](const auto& version) {
        return version && S_ISREG(version->status.st_mode);
    };
    const bool rewrites = isFile(change.before) && isFile(change.after);
    if (removing && change.before && !rewrites) {
        const int flags = S_ISDIR(change.before->status.st_mode) ? AT_REMOVEDIR : 0;
        perform({.verb = "delete", .path = change.path}, Kind::Remove, [&] {
            orErrno(unlinkat(m_view.folderFor(change.path).get(), name.c_str(), flags));
        });
    }
    if (removing || !change.after)
        return;
    const Stat& status = change.after->status;
    if (change.written)
        m_view.substituteFor(change.path)->noteWritten(change.path, change.after->content);
    const FileEvent event{.verb = S_ISDIR(status.st_mode) ? "mkdir" : "write",
                          .path = change.path,
                          .created = !rewrites};
    perform(event, rewrites ? Kind::Write : Kind::Create, [&] {
        const Fd folder = m_view.folderFor(change.path);
        if (S_ISDIR(status.st_mode)) {
            orErrno(mkdirat(folder.get(), name.c_str(), (status.st_mode & ACCESSPERMS) | S_IRWXU));
            return;
        }
        // Whole or not at all, even on a full disk.
        const std::string draft = ".cordon-" + randomHex(6);
        try {
            placeEntry(folder, draft, status, change.written.value_or(change.after->content));
            orErrno(renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()));
        } catch (...) {
            unlinkat(folder.get(), draft.c_str(), 0);
            throw;
        }
    });
}

void FileGate::discardStaged(const std::string& reason, const std::string& approval)
{
    m_pid = 0;
    m_approval = approval;
    FileEvent refused{.verb = "write", .outcome = FileEvent::Outcome::Protected, .reason = reason};
    std::vector<std::string> paths{m_view.staged().begin(), m_view.staged().end()};
    try {
        const StagedChanges changes = stagedChanges();
        paths.clear();
        for (const StagedChanges::Change& change : changes.all()) {
            if (change.concernsAFile())
                paths.push_back(change.path);
        }
    } catch (const Errno&) { // NOLINT(bugprone-empty-catch): too much to compare, so all are named.
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): or it has no safe meaning.
    }
    emptyStage();
    for (std::string& path : paths) {
        refused.path = std::move(path);
        record(refused);
    }
}

void FileGate::emptyStage()
{
    // A file that is still open must not seem to take writes that go nowhere.
    for (auto& [id, opened] : m_handles) {
        const auto path = Nodes::pathIfAny(m_nodes.at(opened.node));
        opened.writable = opened.writable && !(path && m_view.isStaged(*path));
    }
    for (const std::string& path : m_view.staged()) {
        if (Node* folder = nodeAt(parentPath(path)))
            invalidate(*folder, lastName(path));
    }
    m_view.clearStage();
    ++m_stageVersion;
}

} // namespace cordon
