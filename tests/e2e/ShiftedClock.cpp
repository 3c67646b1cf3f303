// Preloaded, it moves the wall clock by the seconds in the file CORDON_CLOCK_SHIFT, and leaves
// timers alone, as a real jump does. libfaketime also moves timerfd's.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec* now) noexcept
{
    const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, now));
    const char* path = clock == CLOCK_REALTIME ? std::getenv("CORDON_CLOCK_SHIFT") : nullptr;
    if (const int file = path != nullptr ? open(path, O_RDONLY | O_CLOEXEC) : -1; file >= 0) {
        std::array<char, 32> text{};
        if (read(file, text.data(), text.size() - 1) > 0)
            now->tv_sec += std::strtol(text.data(), nullptr, 10);
        close(file);
    }
    return result;
}
