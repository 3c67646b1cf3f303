// The window's terminals are parsed here, so that a guest's bytes never meet a C parser in the
// process that can approve its requests.

#include "app/screen/Emulator.h"
#include "engine/base/Error.h"
#include "engine/base/Files.h"

#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iostream>

namespace {

using namespace cordon;

/// It can then only read its input, write its output, use memory and end.
void confine()
{
    constexpr rlimit memory{512 << 20, 512 << 20};
    constexpr rlimit noDump{0, 0};
    checked(prctl(PR_SET_PDEATHSIG, SIGKILL), "follow the window");
    checked(setrlimit(RLIMIT_AS, &memory), "limit memory");
    checked(setrlimit(RLIMIT_CORE, &noDump), "turn core dumps off");
    // Standard error may be the user's own terminal.
    checked(close_range(STDERR_FILENO, ~0U, 0), "close descriptors");
    const std::unique_ptr<void, decltype(&seccomp_release)> filter{
        seccomp_init(SCMP_ACT_KILL_PROCESS), seccomp_release};
    for (const int call : {SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(brk), SCMP_SYS(mmap),
                           SCMP_SYS(mremap), SCMP_SYS(munmap), SCMP_SYS(exit_group)})
        checked(seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call, 0, nullptr),
                "make a filter");
    checked(seccomp_load(filter.get()), "confine the terminal");
}

void serve()
{
    screen::Emulator emulator;
    MessageReader requests{screen::maxPacketBytes};
    confine();
    std::array<char, 65536> buffer{};
    for (ssize_t count = 0; (count = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
        requests.feed({buffer.data(), static_cast<std::size_t>(count)});
        while (const auto request = requests.nextPacket())
            emulator.take(*request);
        writeAll(STDOUT_FILENO, emulator.report());
    }
}

} // namespace

int main(int argc, char**)
{
    if (argc > 1 || isatty(STDIN_FILENO) == 1) {
        std::cerr << "cordon-screen draws the terminals of cordon-gui, which starts it.\n";
        return 2;
    }
    try {
        serve();
    } catch (const std::exception&) {
        _exit(1);
    }
    _exit(0);
}
