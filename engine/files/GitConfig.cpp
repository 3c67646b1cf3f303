#include "engine/files/GitConfig.h"

#include "engine/base/Libgit2.h"

#include <git2/config.h>

#include <memory>

namespace cordon {

GitPointers readGitPointers(const Path& configFile)
{
    startLibgit2();
    GitPointers pointers;
    git_config* opened = nullptr;
    if (git_config_open_ondisk(&opened, configFile.c_str()) != 0)
        return pointers;
    const std::unique_ptr<git_config, decltype(&git_config_free)> config{opened, git_config_free};

    // Not git_config_foreach_match(), which in libgit2 1.5 leaks 20 KiB for each other name.
    const auto collect = [](const git_config_entry* entry, void* payload) noexcept {
        GitPointers& found = *static_cast<GitPointers*>(payload);
        const std::string_view name = entry->name;
        if (entry->value == nullptr)
            return 0;
        if (name == "core.hookspath")
            found.hookFolders.emplace_back(entry->value);
        else if (name == "core.worktree")
            found.workTrees.emplace_back(entry->value);
        else if (name == "include.path"
                 || (name.starts_with("includeif.") && name.ends_with(".path")))
            found.includes.emplace_back(entry->value);
        return 0;
    };
    git_config_foreach(config.get(), collect, &pointers);
    return pointers;
}

} // namespace cordon
