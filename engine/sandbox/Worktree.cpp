#include "engine/sandbox/Worktree.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Text.h"
#include "engine/files/View.h"
#include "engine/policy/Project.h"

#include <algorithm>
#include <mutex>

namespace cordon {
namespace {

void copyUntracked(const Path& workspace, const Path& worktree)
try {
    const Tree from{workspace};
    const Tree to{worktree};
    from.list("", [&](const Tree::Entry& entry) {
        const auto status = from.status(entry.name);
        if ((entry.name.starts_with(".env") || entry.name == ".cordon.toml") && status
            && S_ISREG(status->st_mode) && !to.status(entry.name))
            placeEntry(to.openFolder(""), entry.name, *status,
                       contentOf(from, entry.name, *status));
    });
} catch (const Errno& failure) {
    errno = failure.number;
    throwSystemError("copy the .env files into " + printable(worktree.native()));
}

} // namespace

Path worktreeFor(const Path& workspace, const std::string& branch, const Path& home)
{
    // A hook could be a file of the branch, and so a sandbox's.
    const auto git = [&](std::initializer_list<std::string> words) {
        Launch launch{{requireProgram("git", "git"), "-C", workspace, "-c",
                       "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"}};
        launch.arguments.insert(launch.arguments.end(), words);
        launch.variables["HOME"] = home;
        return launch;
    };
    if (branch.starts_with('-')
        || runProgram(git({"check-ref-format", "refs/heads/" + branch})).status != 0)
        throw Error{ErrorCode::InvalidInput, '"' + printable(branch) + "\" cannot name a branch"};
    if (runProgram(git({"rev-parse", "--verify", "HEAD"})).status != 0) {
        throw Error{ErrorCode::InvalidInput, "a worktree needs a git repository with a commit, and "
                                                 + printable(workspace.native()) + " is in none"};
    }
    const Project project = projectOf(workspace);
    std::string name = branch;
    std::ranges::replace(name, '/', '-');
    const Path worktree = Path{project.root.native() + ".worktrees"} / name;

    static std::mutex mutex;
    const std::scoped_lock lock{mutex};
    // Git's own list of worktrees is a sandbox's to write, so it does not say where to go.
    if (exists(worktree / ".git") && projectOf(worktree).root == project.root) {
        const std::string there =
            trimmed(runProgram(git({"-C", worktree, "branch", "--show-current"})).output);
        if (there == branch)
            return worktree;
        throw Error{ErrorCode::Conflict,
                    printable(worktree.native())
                        + " is on another branch; "
                          "use it with --workspace, or `git worktree remove` it"};
    }
    const bool isKnown =
        !runChecked("list the branches", git({"for-each-ref", "--format=x", "refs/heads/" + branch,
                                              "refs/remotes/*/" + branch}))
             .empty();
    if (!isKnown)
        runChecked("make the branch", git({"branch", branch}));
    runChecked("make the worktree", git({"worktree", "add", "-q", worktree, branch}));
    copyUntracked(exists(workspace / ".git") ? workspace : project.root, worktree);
    return worktree;
}

} // namespace cordon
