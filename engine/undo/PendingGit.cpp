// Lays out, with links, the workspace's repository as it would be after an apply.

#include "engine/undo/Pending.h"
#include "engine/undo/Review.h"
#include "engine/undo/Swaps.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;

void link(const Path& target, const Path& name)
{
    fs::create_directories(name.parent_path());
    fs::create_symlink(target, name);
}

/// Makes `name` stand for a file or a folder of the host's, with what is pending in it.
void layOut(const PendingShare& share, const Path& onHost, const Path& name, bool withHosts)
{
    const std::string top = onHost.lexically_relative(share.host().root());
    const auto linkPending = [&](const std::string& path, const PendingShare::Item& item) {
        if (item.wanted.isFile())
            link(share.mirror().root() / path, name.native() + path.substr(top.size()));
    };
    const auto linkHosts = [&](const Path& file) {
        const std::string rest = file.native().substr(onHost.native().size());
        if (fs::is_regular_file(file) && !share.items().contains(top + rest))
            link(file, name.native() + rest);
    };
    if (share.items().contains(top))
        linkPending(top, share.items().at(top));
    for (const auto& [path, item] : below(share.items(), top))
        linkPending(path, item);
    linkHosts(onHost);
    if (withHosts && fs::is_directory(onHost)) {
        for (const auto& entry : fs::recursive_directory_iterator{onHost})
            linkHosts(entry.path());
    }
}

} // namespace

GitFindings findPendingSmuggled(const UndoRecord& record, const Pending& pending)
try {
    if (pending.gitFiles() == 0 || !pending.shares().contains(0))
        return {};
    const Path index = indexFileOf(record.workspace);
    const Path own = index.empty() ? record.workspace / ".git" : index.parent_path();
    const Path common = index.empty() ? own : commonGitFolder(record.workspace);
    const auto holder = std::ranges::find_if(pending.shares(), [&](const auto& share) {
        return isWithin(common, share.second.host().root());
    });
    if (holder == pending.shares().end())
        return {};

    const Path view = reviewScratch(record);
    const Path git = view / ".git";
    for (const char* name : {"HEAD", "index"})
        layOut(holder->second, own / name, git / name, true);
    if (!fs::exists(git / "HEAD"))
        return {};
    for (const char* name : {"refs", "packed-refs"})
        layOut(holder->second, common / name, git / name, true);
    layOut(holder->second, common / "objects", git / "objects", false);
    makePrivateFolder(git / "refs");
    replaceFile(makePrivateFolder(git / "objects/info") / "alternates",
                (common / "objects").native() + '\n');

    const PendingShare& workspace = pending.shares().at(0);
    GitFindings findings = findSmuggled(record.folder, view, loadShareLocks(record, 0).locked,
                                        [&](const std::string& path) -> const Tree& {
                                            return workspace.items().contains(path)
                                                       ? workspace.mirror()
                                                       : workspace.host();
                                        });
    removeTree(view);
    return findings;
} catch (const std::exception& error) {
    return {.problem = error.what()};
}

} // namespace cordon
