#include "engine/files/StagedChanges.h"

#include "engine/base/Text.h"
#include "engine/files/Diff.h"

#include <array>
#include <charconv>

namespace cordon {
namespace {

using Version = StagedChanges::Version;

constexpr std::size_t maxEntries = 10'000;

bool isFolder(const std::optional<Version>& version)
{
    return version && S_ISDIR(version->status.st_mode);
}

bool isFile(const std::optional<Version>& version)
{
    return version && !isFolder(version);
}

std::optional<Version> versionIn(const Tree& tree, const std::string& path)
{
    const auto status = tree.status(path);
    if (!status)
        return std::nullopt;
    return Version{*status, S_ISDIR(status->st_mode) ? "" : contentOf(tree, path, *status)};
}

std::string modeOf(const std::optional<Version>& version)
{
    if (!isFile(version))
        return {};
    if (S_ISLNK(version->status.st_mode))
        return "120000 (a symbolic link)";
    std::array<char, 8> digits{};
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), version->status.st_mode, 8).ptr};
}

std::string describe(const StagedChanges::Change& change)
{
    const std::string before = modeOf(change.before);
    const std::string after = modeOf(change.after);
    std::string text = "diff a/" + printable(change.path) + " b/" + printable(change.path) + '\n';
    if (before.empty())
        text += "new file mode " + after + '\n';
    else if (after.empty())
        text += "deleted file mode " + before + '\n';
    else if (before != after)
        text += "old mode " + before + "\nnew mode " + after + '\n';
    // Even binary content is shown: a shell runs a script that has a NUL byte further down.
    return text
           + validUtf8(unifiedDiff(change.path, change.before ? change.before->content : "",
                                   change.after ? change.after->content : ""));
}

} // namespace

bool StagedChanges::Change::concernsAFile() const
{
    return isFile(before) || isFile(after);
}

StagedChanges::StagedChanges(const View& view)
{
    std::set<std::string> paths{view.staged().begin(), view.staged().end()};
    // A set's order puts a folder before its entries, so those that are added here are met later.
    for (const std::string& path : paths) {
        view.treeOf(path).list(
            path, [&](const Tree::Entry& entry) { paths.insert(childPath(path, entry.name)); });
        if (paths.size() > maxEntries)
            throw Errno{EFBIG};
        if (!view.isPrivate(path))
            compare(view, path);
    }
}

void StagedChanges::compare(const View& view, const std::string& path)
{
    Change change{path, versionIn(view.host(), path), versionIn(view.treeOf(path), path)};
    const bool same = change.before && change.after
                          ? modeOf(change.before) == modeOf(change.after)
                                && change.before->content == change.after->content
                          : !change.before && !change.after;
    if (same)
        return;
    if (change.concernsAFile())
        m_diff += describe(change);
    if (m_diff.size() > maxDiffBytes)
        throw Errno{EFBIG};
    m_changes.push_back(std::move(change));
}

} // namespace cordon
