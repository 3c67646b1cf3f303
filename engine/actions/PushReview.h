#pragma once

#include "engine/actions/Action.h"
#include "engine/actions/GitPush.h"
#include "engine/base/Files.h"

namespace cordon {

/// Where a push is checked. The guest can write to all of it, so only hashed objects count.
struct PushEvidence {
    /// Each may be a working tree or a git folder.
    std::vector<Path> folders;
    /// The policy's locked paths.
    std::vector<std::string> locked;
};

/// The action "git.push", with a sentence that claims only what the objects prove. Takes bounded
/// time and memory. `repository` is as in "acme/shop", and `serverTips` from AdvertisementReader.
[[nodiscard]] Action reviewPush(const Push& push, const Endpoint& host,
                                const std::string& repository,
                                const std::optional<std::vector<std::string>>& serverTips,
                                const PushEvidence& evidence);

} // namespace cordon
