#pragma once

#include <mutex>
#include <set>

namespace cordon::guest {

/// A container's limit on processes and threads. The kernel holds root to no such limit, and root
/// may have started the container, so each attempt to make one is put to this.
class ProcessGuard {
public:
    explicit ProcessGuard(unsigned limit) : m_limit{limit} {}

    /// From any thread.
    [[nodiscard]] bool admits(unsigned caller);

private:
    std::mutex m_mutex;
    unsigned m_limit;
    /// The last count, and all that were admitted since.
    unsigned m_atMost = 0;
    /// The threads that were admitted, and whose children a count may not see yet.
    std::set<unsigned> m_parents;
};

} // namespace cordon::guest
