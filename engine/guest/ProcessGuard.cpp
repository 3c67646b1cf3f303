#include "engine/guest/ProcessGuard.h"

#include <filesystem>

namespace cordon::guest {
namespace {

unsigned countThreads()
{
    unsigned count = 0;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc"}) {
        if (std::strtol(entry.path().filename().c_str(), nullptr, 10) <= 1)
            continue;
        // The folder of a process's threads has a link for each, and two more.
        std::error_code ended;
        const std::uintmax_t links = hard_link_count(entry.path() / "task", ended);
        count += ended || links < 2 ? 0 : static_cast<unsigned>(links - 2);
    }
    return count;
}

} // namespace

bool ProcessGuard::admits()
{
    const std::lock_guard lock{m_mutex};
    if (m_atMost >= m_limit)
        m_atMost = countThreads();
    if (m_atMost >= m_limit)
        return false;
    ++m_atMost;
    return true;
}

} // namespace cordon::guest
