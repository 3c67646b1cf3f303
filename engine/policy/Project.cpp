#include "engine/policy/Project.h"

#include "engine/base/Error.h"
#include "engine/base/Libgit2.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"

#include <git2/global.h>
#include <git2/repository.h>

#include <memory>
#include <optional>

namespace cordon {
namespace {

namespace fs = std::filesystem;

using Repository = std::unique_ptr<git_repository, decltype(&git_repository_free)>;

/// Null unless `top` has a .git entry that leads to a repository.
Repository openRepository(const Path& top)
{
    startLibgit2();
    git_repository* repository = nullptr;
    git_repository_open_ext(&repository, top.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr);
    return {repository, git_repository_free};
}

/// Empty if there is no such file.
Path realPath(const char* path)
{
    std::error_code ignored;
    return path ? fs::canonical(path, ignored) : Path{};
}

/// A .git entry can point anywhere, so only what lies inside the other repository is believed.
std::optional<Path> mainTreeOf(const git_repository& repository, const Path& top)
{
    const Path common = realPath(git_repository_commondir(&repository));
    const bool listed =
        git_repository_is_worktree(&repository) == 1 && !common.empty()
        && realPath(git_repository_path(&repository)).parent_path() == common / "worktrees"
        && realPath(git_repository_workdir(&repository)) == top;
    if (!listed)
        return std::nullopt;
    return common.filename() == ".git" ? common.parent_path() : common;
}

Path rootOf(const Path& folder)
{
    for (Path top = folder; top.has_relative_path(); top = top.parent_path()) {
        std::error_code ignored;
        if (!fs::exists(top / ".git", ignored))
            continue;
        const Repository repository = openRepository(top);
        return repository ? mainTreeOf(*repository, top).value_or(top) : folder;
    }
    return folder;
}

} // namespace

Project projectOf(const Path& workspace)
{
    const Path folder = realPath(workspace.c_str());
    if (!fs::is_directory(folder)) {
        throw Error{ErrorCode::InvalidInput,
                    "the workspace " + printable(workspace.string()) + " is not a folder"};
    }
    const Path root = rootOf(folder);
    const Path name = root.has_filename() ? root.filename() : root;
    return {validUtf8(name.string()), root, toHex(sha256(root.string()).substr(0, 12))};
}

} // namespace cordon
