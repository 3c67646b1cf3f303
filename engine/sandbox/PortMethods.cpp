#include "engine/sandbox/PortMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/api/Parameters.h"
#include "engine/base/Json.h"
#include "engine/network/Egress.h"
#include "engine/sandbox/Sandboxes.h"

namespace cordon {
namespace {

std::uint16_t portIn(const Json& params, const char* key, int least)
{
    return static_cast<std::uint16_t>(numberIn(params, key, least, 65535));
}

void addPort(const Call& call, Sandbox& sandbox)
{
    const Json& params = call.params();
    const std::uint16_t guest = portIn(params, "guest_port", 1);
    const bool same = params.value("host_port", Json{}).is_null();
    const PublishedPort wanted{same ? guest : portIn(params, "host_port", 0), guest};
    sandbox.requireRunning();
    call.reply(sandbox.ports().publish(wanted).describe());
}

} // namespace

void addPortMethods(ApiServer& api, Sandboxes& sandboxes)
{
    const auto sandboxOf = [&sandboxes](const Call& call) -> Sandbox& {
        return sandboxes.find(call.params().at("sandbox"));
    };
    api.add("port.add", Role::Operator,
            [sandboxOf](const Call& call) { addPort(call, sandboxOf(call)); });
    api.add("port.list", Role::Observer, [sandboxOf, &sandboxes](const Call& call) {
        call.reply({{"ports", sandboxes.describe(sandboxOf(call).record()).at("ports")}});
    });
    api.add("port.reserve", Role::Program, [&api, &sandboxes](const Call& call) {
        const std::uint16_t port = portIn(call.params(), "host_port", 1);
        api.whenClosed(call, [held = sandboxes.services().egress.reserve(port)] {});
        call.reply();
    });
    api.add("port.remove", Role::Operator, [sandboxOf](const Call& call) {
        sandboxOf(call).ports().remove(portIn(call.params(), "host_port", 1),
                                       [call] { call.reply(); });
    });
}

} // namespace cordon
