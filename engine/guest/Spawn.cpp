#include "engine/guest/Spawn.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"
#include "engine/base/Sockets.h"
#include "engine/guest/SyscallFilter.h"
#include "engine/wire/Protocol.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>
#include <cstring>

namespace cordon::guest {
namespace {

using StandardFiles = std::array<Fd, 3>;

Fd copyOf(const Fd& descriptor)
{
    return Fd{checked(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, 3), "copy a descriptor")};
}

StandardFiles connectStreams(const SpawnRequest& request, Spawned& ours)
{
    StandardFiles theirs;
    if (request.terminal) {
        int master = -1;
        int slave = -1;
        checked(openpty(&master, &slave, nullptr, nullptr, &*request.terminal), "open a terminal");
        ours.input = Fd{master};
        theirs[0] = Fd{slave};
        termios settings{};
        tcgetattr(slave, &settings);
        settings.c_iflag |= IUTF8;
        tcsetattr(slave, TCSANOW, &settings);
        ours.output = copyOf(ours.input);
        theirs[1] = copyOf(theirs[0]);
    } else {
        std::tie(theirs[0], ours.input) = makePipe();
        std::tie(ours.output, theirs[1]) = makePipe();
    }
    if (request.terminal && !request.separateErrors)
        theirs[2] = copyOf(theirs[0]);
    else
        std::tie(ours.errors, theirs[2]) = makePipe();
    // So that the agent can open /dev/stdout and its like.
    for (const Fd& file : theirs)
        checked(fchown(file.get(), guestUserId, guestUserId), "hand over a stream");
    return theirs;
}

void becomeAgent(bool mayGainPrivileges)
{
    if (getuid() == 0) {
        checked(setgroups(0, nullptr), "leave root's groups");
        checked(setgid(guestUserId), "take the agent's group");
        checked(setuid(guestUserId), "become the agent's user");
    }
    // A container's first process has the agent's id already, but with capabilities.
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> none{};
    checked(syscall(SYS_capset, &header, none.data()), "give up capabilities");
    if (!mayGainPrivileges)
        checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up privileges");
}

[[noreturn]] void abandon(const std::string& reason, int status)
{
    const std::string line = "cordon: " + reason + '\n';
    [[maybe_unused]] const ssize_t count = write(STDERR_FILENO, line.data(), line.size());
    _exit(status);
}

[[noreturn]] void runChild(const SpawnRequest& request, const SyscallFilter& filter,
                           const StandardFiles& files, const Fd& courier)
try {
    for (int number = 1; number < NSIG; ++number)
        std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    setsid();
    for (int target = 0; const Fd& file : files)
        dup2(file.get(), target++);
    if (request.terminal)
        checked(ioctl(STDIN_FILENO, TIOCSCTTY, 0), "take the terminal");
    if (const rlimit most{request.maxProcesses, request.maxProcesses}; most.rlim_max > 0) {
        checked(setrlimit(RLIMIT_NPROC, &most), "limit the processes");
        // Unlike the guest agent, it may be killed when memory runs out.
        writeFile("/proc/self/oom_score_adj", "0");
    }
    checked(sendWithFd(courier.get(), "!", filter.install()), "hand over the filter");
    close_range(3, ~0U, 0);
    if (!request.asRoot)
        becomeAgent(request.mayGainPrivileges);
    checked(chdir(request.folder.c_str()), "enter " + request.folder);

    const auto arguments = execVector(request.arguments);
    auto variables = execVector(request.environment);
    environ = variables.data();
    execvp(arguments[0], arguments.data());
    if (errno == ENOENT)
        abandon(request.arguments[0] + ": command not found in the sandbox", 127);
    abandon("cannot run " + request.arguments[0] + ": " + std::strerror(errno), 126);
} catch (const std::exception& error) {
    abandon(error.what(), 125);
}

} // namespace

Spawned spawn(const SpawnRequest& request, const SyscallFilter& filter)
{
    Spawned ours;
    const StandardFiles theirs = connectStreams(request, ours);
    Fd courier;
    std::tie(ours.courier, courier) = makeSocketPair();

    // A signal that is sent at once must wait for the child to drop this process's handlers.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    ours.pid = fork();
    if (ours.pid == 0)
        runChild(request, filter, theirs, courier);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    checked(ours.pid, "start a process");
    return ours;
}

} // namespace cordon::guest
