#include "engine/runtime/Container.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"

#include <fcntl.h>

#include <csignal>
#include <set>

namespace cordon {
namespace {

constexpr std::array deviceNodes{"/dev/fuse", "/dev/net/tun"};

std::vector<std::string> bubblewrapArguments(const GuestSpec& spec, const Progress& progress)
{
    std::vector<std::string> arguments{requireProgram("bwrap", "bubblewrap")};
    const auto add = [&](std::initializer_list<std::string> more) {
        arguments.insert(arguments.end(), more);
    };
    add({"--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-add", "ALL",
         "--as-pid-1", "--info-fd", "4", "--proc", "/proc", "--dev", "/dev"});
    for (const char* device : deviceNodes)
        add({"--dev-bind", device, device});
    add({"--ro-bind", unpacked(spec.image.root, progress), "/mnt/system"});
    add({"--bind", makePrivateFolder(spec.folder / diskFolderName), "/mnt/disk"});
    if (!spec.agentDisk.empty())
        add({"--ro-bind", unpacked(spec.agentDisk, progress), "/mnt/agent"});
    add({"--ro-bind", siblingProgram("cordon-guest"), "/cordon-guest", "/cordon-guest",
         "container"});
    return arguments;
}

} // namespace

void Container::check()
{
    for (const char* device : deviceNodes) {
        if (!Fd{open(device, O_RDWR | O_CLOEXEC)}) {
            throw Error{ErrorCode::Unavailable,
                        std::string{"the container tier needs "} + device
                            + ", which this user cannot open; use the microvm tier, or have root "
                              "run `chmod 666 "
                            + device + '`'};
        }
    }
}

StartedGuest Container::start(const GuestSpec& spec, const Progress& progress)
{
    check();
    auto [link, guestLink] = makeSocketPair();
    auto [console, guestConsole] = makePipe();
    auto [info, infoWriter] = makePipe();
    // It holds both ends. If its report failed because the engine died, its child would never end.
    const Process outer{{.arguments = bubblewrapArguments(spec, progress),
                         .environment = std::vector<std::string>{},
                         .descriptors = {{1, guestConsole.get()},
                                         {2, guestConsole.get()},
                                         {3, guestLink.get()},
                                         {4, infoWriter.get()},
                                         {5, info.get()}},
                         .detached = true}};
    infoWriter = {};
    guestConsole = {};
    try {
        const int first = parseJson(readAll(info.get(), "bubblewrap's report")).at("child-pid");
        return {{spec.name, {Process::identify(first), outer.id()}, spec.folder},
                std::move(link),
                std::move(console)};
    } catch (const std::exception&) {
        link = {};
        outer.kill();
        throw Error{ErrorCode::Unavailable,
                    "cannot start the container: "
                        + trimmed(readAll(console.get(), "bubblewrap's words"))};
    }
}

void Container::freeze(const GuestRef& guest)
{
    // Its first process adopts the orphans, so it is the ancestor of all. Any may be forking.
    constexpr int maxRounds = 100;
    std::set<int> stopped;
    for (int round = 0; round < maxRounds; ++round) {
        const std::size_t before = stopped.size();
        for (const int process : familyOf(guest.processes.at(0))) {
            kill(process, SIGSTOP);
            stopped.insert(process);
        }
        if (stopped.size() == before)
            return;
    }
    throw Error{ErrorCode::Timeout, "the container keeps starting processes"};
}

void Container::destroy(const GuestRef& guest)
{
    // The first process leaves by itself once its link closes, and takes all others with it.
    for (const ProcessId& id : guest.processes) {
        const auto process = Process::find(id);
        if (process && !process->endsWithin(std::chrono::seconds{2}))
            process->signal(SIGKILL);
        if (process && process->endsWithin(std::chrono::seconds{10}))
            process->wait();
    }
}

} // namespace cordon
