#include "engine/files/GitConfig.h"

#include "engine/files/Libgit2.h"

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

    const auto collect = [](const git_config_entry* entry, void* list) noexcept {
        if (entry->value != nullptr)
            static_cast<std::vector<std::string>*>(list)->emplace_back(entry->value);
        return 0;
    };
    git_config_foreach_match(config.get(), "^core\\.hookspath$", collect, &pointers.hookFolders);
    git_config_foreach_match(config.get(), "^include(if\\..*)?\\.path$", collect,
                             &pointers.includes);
    git_config_foreach_match(config.get(), "^core\\.worktree$", collect, &pointers.workTrees);
    return pointers;
}

} // namespace cordon
