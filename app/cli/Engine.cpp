#include "app/cli/Engine.h"

#include "app/cli/Output.h"
#include "engine/base/Json.h"
#include "engine/base/SshSettings.h"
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

Json describeSsh()
{
    const SshSettings ssh = SshSettings::fromEnvironment();
    return {{"agent", ssh.agent.string()}, {"home", ssh.home.string()}};
}

} // namespace cordon::cli
