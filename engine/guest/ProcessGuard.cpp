#include "engine/guest/ProcessGuard.h"

#include <filesystem>
#include <fstream>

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

/// One that is in the middle of a fork neither sleeps nor is gone.
bool isAtRest(unsigned thread)
{
    std::string status;
    std::getline(std::ifstream{"/proc/" + std::to_string(thread) + "/stat"}, status, '\0');
    const std::size_t state = status.rfind(')') + 2;
    return state >= status.size() || (status[state] != 'R' && status[state] != 'D');
}

} // namespace

bool ProcessGuard::admits(unsigned caller)
{
    const std::lock_guard lock{m_mutex};
    m_parents.erase(caller);
    if (m_atMost >= m_limit) {
        std::erase_if(m_parents, isAtRest);
        m_atMost = countThreads() + static_cast<unsigned>(m_parents.size());
    }
    if (m_atMost >= m_limit)
        return false;
    ++m_atMost;
    m_parents.insert(caller);
    return true;
}

} // namespace cordon::guest
