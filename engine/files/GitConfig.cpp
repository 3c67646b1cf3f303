#include "engine/files/GitConfig.h"

#include <git2/config.h>
#include <git2/global.h>

#include <memory>

namespace cordon {

GitPointers readGitPointers(const Path& configFile)
{
    [[maybe_unused]] static const int started = git_libgit2_init();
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
    return pointers;
}

} // namespace cordon
