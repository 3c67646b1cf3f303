#include "engine/guest/SystemInit.h"

#include "engine/base/Error.h"
#include "engine/base/Process.h"

#include <sys/prctl.h>
#include <sys/reboot.h>

#include <csignal>
#include <thread>

namespace cordon::guest {
namespace {

constexpr const char* initProgram = "/sbin/init";
/// Made by a unit of the image, which follows all others.
constexpr const char* startedMark = "/run/cordon-started";

[[noreturn]] void becomeInit(int agent, const Fd& go)
{
    char byte = 0;
    const std::string root = "/proc/" + std::to_string(agent) + "/root";
    if (read(go.get(), &byte, 1) == 1 && chdir(root.c_str()) == 0 && chroot(".") == 0)
        execl(initProgram, initProgram, nullptr);
    reboot(RB_POWER_OFF);
    _exit(1);
}

} // namespace

SystemInit::SystemInit(char* ownName)
{
    auto [reading, writing] = makePipe();
    if (const int agent = checked(fork(), "start the guest agent"); agent != 0) {
        writing = {};
        becomeInit(agent, reading);
    }
    m_go = std::move(writing);
    // systemd leaves a process with such a name alive to the very end.
    ownName[0] = '@';
    checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopt orphans");
    writeFile("/proc/self/oom_score_adj", "-1000");
}

void SystemInit::start()
{
    if (access(initProgram, X_OK) != 0)
        throw Error{ErrorCode::Unsupported,
                    "this image has no init, which the vm tier needs; leave out --image"};
    writeAll(m_go.get(), "!");
    // The host's boot deadline ends a wait in vain.
    while (access(startedMark, F_OK) != 0)
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
}

void SystemInit::powerOff()
{
    kill(1, SIGRTMIN + 4);
}

} // namespace cordon::guest
