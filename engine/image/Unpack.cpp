#include "engine/image/Image.h"

#include "engine/base/Error.h"
#include "engine/image/Tools.h"

#include <fcntl.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

void extract(const Path& erofsFile, const Path& tree)
{
    runChecked(
        "unpack " + erofsFile.string(),
        {.arguments = {requireProgram("fsck.erofs", "erofs-utils"), "--extract=" + tree.string(),
                       "--no-preserve", "--preserve-perms", erofsFile},
         .diesWithCaller = true});
    constexpr auto setId = fs::perms::set_uid | fs::perms::set_gid;
    for (const auto& entry : fs::recursive_directory_iterator{tree}) {
        if ((entry.symlink_status().permissions() & setId) != fs::perms::none)
            fs::permissions(entry, setId, fs::perm_options::remove);
    }
    checked(syncfs(openFile(tree, O_RDONLY | O_DIRECTORY).get()), "save the unpacked files");
}

} // namespace

Path unpacked(const Path& erofsFile, const Progress& progress)
{
    Path folder = erofsFile.string() + ".unpacked";
    if (fs::exists(folder))
        return folder;
    if (!fs::exists(erofsFile))
        throw Error{ErrorCode::NotFound, "cannot unpack " + erofsFile.string() + ": it is missing"};
    const Fd lock = lockFile(erofsFile.string() + ".lock");
    if (fs::exists(folder))
        return folder;

    progress("Unpacking " + erofsFile.filename().string() + " for the container tier, once");
    // Private, so that nobody else can reach a file while it is still set-uid.
    const Path draft = erofsFile.string() + ".draft";
    removeTree(draft);
    try {
        extract(erofsFile, makePrivateFolder(draft) / "tree");
        fs::rename(draft / "tree", folder);
    } catch (...) {
        removeTree(draft);
        throw;
    }
    removeTree(draft);
    return folder;
}

} // namespace cordon
