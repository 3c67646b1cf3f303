#pragma once

#include <mutex>

namespace cordon::guest {

/// A container's limit on processes and threads. The kernel holds root to no such limit, and root
/// may have started the container, so each attempt to make one is put to this.
class ProcessGuard {
public:
    explicit ProcessGuard(unsigned limit) : m_limit{limit} {}

    /// From any thread.
    [[nodiscard]] bool admits();

private:
    std::mutex m_mutex;
    unsigned m_limit;
    /// The last count, and all that were admitted since.
    unsigned m_atMost = 0;
};

} // namespace cordon::guest
