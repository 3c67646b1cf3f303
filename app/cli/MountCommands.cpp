// mount add, ls and rm.

#include "app/cli/Command.h"
#include "app/cli/Engine.h"
#include "app/cli/Output.h"
#include "app/cli/Typed.h"
#include "engine/base/Json.h"
#include "engine/base/Time.h"

namespace cordon::cli {
namespace {

using Kind = Parameter::Kind;

std::string accessOf(const Json& mount)
{
    return mount.at("writable") ? "read-write" : "read-only";
}

std::string endOf(const Json& mount)
{
    if (mount.at("expires_at").is_null())
        return "with the run";
    const auto left = std::chrono::round<std::chrono::seconds>(
        parseTime(mount["expires_at"].get<std::string>()) - systemNow());
    const std::int64_t minutes = std::chrono::round<std::chrono::minutes>(left).count();
    if (left < std::chrono::minutes{2})
        return "in " + std::to_string(std::max<std::int64_t>(left.count(), 0)) + 's';
    return "in " + (minutes >= 60 ? std::to_string(minutes / 60) + 'h' : "")
           + (minutes % 60 != 0 ? std::to_string(minutes % 60) + 'm' : "");
}

int add(const Arguments& arguments)
{
    Json params = parseMount(arguments.value("MOUNT"));
    params["sandbox"] = arguments.value("NAME");
    if (arguments.has("--for"))
        params["for"] = arguments.value("--for");
    const Json mount = connectToEngine().call("mount.add", params);
    if (arguments.has("--json")) {
        printJson(mount);
        return 0;
    }
    say(arguments.value("NAME") + " has " + mount.at("host").get<std::string>() + " at "
        + mount.at("guest").get<std::string>() + ", " + accessOf(mount) + "; that ends "
        + endOf(mount));
    return 0;
}

int listMounts(const Arguments& arguments)
{
    const std::string name = arguments.value("NAME");
    const Json mounts = connectToEngine().call("mount.list", {{"sandbox", name}}).at("mounts");
    const auto rowOf = [](const Json& mount) -> std::vector<std::string> {
        return {mount.at("guest"), accessOf(mount),
                mount.at("granted_at").is_null() ? "at start" : "granted", endOf(mount),
                mount.at("host")};
    };
    printListing(arguments, mounts, {"GUEST", "ACCESS", "SHARED", "ENDS", "HOST"}, rowOf,
                 "no mounts; grant one with `cordon mount add " + name + " HOST:GUEST`");
    return 0;
}

int revokeMount(const Arguments& arguments)
{
    const std::string name = arguments.value("NAME");
    const std::string guest = arguments.value("GUEST");
    connectToEngine().call("mount.remove", {{"sandbox", name}, {"guest", guest}});
    say(name + " no longer has " + guest);
    return 0;
}

} // namespace

void addMountCommands(Commands& commands)
{
    commands.push_back({"mount add",
                        "Grant a folder to a running sandbox, for a limited time",
                        {sandboxName,
                         {"MOUNT", Kind::Required, "HOST:GUEST, read-only unless :rw follows"},
                         {"--for", Kind::Optional,
                          "Such as 30m, or \"run\" until it stops; by default 1h", "TIME"},
                         jsonFlag},
                        add});
    commands.push_back(
        {"mount ls", "List a sandbox's mounts", {sandboxName, jsonFlag}, listMounts});
    commands.push_back({"mount rm",
                        "Revoke a granted folder, even from files that are open",
                        {sandboxName, {"GUEST", Kind::Required, "Where the guest sees it"}},
                        revokeMount});
}

} // namespace cordon::cli
