#include "engine/runtime/Processor.h"

#include "engine/base/Paths.h"
#include "engine/base/Text.h"

#include <fcntl.h>

#include <algorithm>
#include <thread>

namespace cordon {
namespace {

struct Reading {
    std::uint64_t ticks = 0;
    std::chrono::steady_clock::time_point time;
};

/// Of several tries, the one that was interrupted least.
Reading readBothClocks()
{
    Reading best;
    std::uint64_t bestGap = UINT64_MAX;
    for (int attempt = 0; attempt < 8; ++attempt) {
        const std::uint64_t before = __builtin_ia32_rdtsc();
        const auto time = std::chrono::steady_clock::now();
        if (const std::uint64_t gap = __builtin_ia32_rdtsc() - before; gap < bestGap) {
            bestGap = gap;
            best = {before + gap / 2, time};
        }
    }
    return best;
}

} // namespace

std::optional<NoKvm> whyNoKvm()
{
    return whyNoKvm(readFile("/proc/cpuinfo"),
                    static_cast<bool>(Fd{open("/dev/kvm", O_RDWR | O_CLOEXEC)}),
                    !environmentValue("CORDON_NO_KVM").empty());
}

std::optional<NoKvm> whyNoKvm(std::string_view cpuInfo, bool deviceOpens, bool turnedOff)
{
    if (turnedOff)
        return NoKvm{"CORDON_NO_KVM is set", "unset it, then run `cordon engine stop`"};
    const auto offersVirtualization = [](const std::string& line) {
        const auto words = split(line, ' ');
        return line.starts_with("flags")
               && (std::ranges::count(words, "vmx") > 0 || std::ranges::count(words, "svm") > 0);
    };
    if (std::ranges::none_of(split(cpuInfo, '\n'), offersVirtualization)) {
        return NoKvm{"the processor shows neither vmx nor svm",
                     "turn on VT-x or AMD-V in the firmware or, inside a virtual machine, nested "
                     "virtualization"};
    }
    if (!deviceOpens) {
        return NoKvm{"/dev/kvm cannot be opened",
                     "run `sudo adduser $USER kvm`, log in again, and run `cordon engine stop`"};
    }
    return std::nullopt;
}

std::uint64_t counterKilohertz()
{
    static const std::uint64_t kilohertz = [] {
        const Reading start = readBothClocks();
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
        const Reading end = readBothClocks();
        const std::chrono::duration<double, std::milli> elapsed = end.time - start.time;
        return static_cast<std::uint64_t>(static_cast<double>(end.ticks - start.ticks)
                                          / elapsed.count());
    }();
    return kilohertz;
}

} // namespace cordon
