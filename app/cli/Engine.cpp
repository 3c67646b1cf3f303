#include "app/cli/Engine.h"

#include "app/cli/Output.h"
#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/client/EngineLauncher.h"

namespace cordon::cli {

Client connectToEngine()
{
    Client client{connectOrStartEngine(Paths::fromEnvironment())};
    client.onNotification([](const std::string& method, const Json& params) {
        if (method == "progress")
            say(params.at("step"));
    });
    return client;
}

std::string absolutePath(const std::string& typed)
{
    if (typed.empty())
        throw Error{ErrorCode::InvalidInput, "a path cannot be empty"};
    if (typed == "-")
        throw Error{ErrorCode::InvalidInput, "name a file: - does not stand for a stream here"};
    return std::filesystem::absolute(typed);
}

} // namespace cordon::cli
