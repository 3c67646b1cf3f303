#include "engine/guest/MemoryGuard.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

namespace cordon::guest {
namespace {

std::uint64_t privateBytes(const std::filesystem::path& process)
{
    std::uint64_t size = 0;
    std::uint64_t resident = 0;
    std::uint64_t shared = 0;
    std::ifstream{process / "statm"} >> size >> resident >> shared;
    return (resident - std::min(resident, shared)) * static_cast<std::uint64_t>(getpagesize());
}

} // namespace

MemoryGuard::MemoryGuard(Loop& loop, std::uint64_t limitBytes)
    : m_timer{loop}, m_limitBytes{limitBytes}
{
    check();
}

void MemoryGuard::check()
{
    std::uint64_t total = 0;
    std::pair<std::uint64_t, int> largest;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
        const auto pid =
            static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (pid <= 1)
            continue;
        const std::uint64_t bytes = privateBytes(entry.path());
        total += bytes;
        largest = std::max(largest, {bytes, pid});
    }
    if (total > m_limitBytes)
        kill(largest.second, SIGKILL);
    m_timer.start(Duration{250}, [this] { check(); });
}

} // namespace cordon::guest
