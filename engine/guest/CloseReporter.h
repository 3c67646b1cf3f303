#pragma once

#include "engine/base/Fd.h"
#include "engine/io/Loop.h"

#include <optional>
#include <vector>

namespace cordon::guest {

/// Notices when a file of a share that was open for writing is closed, which a kernel that sends
/// no opens does not say.
class CloseReporter {
public:
    using OnClosed = std::function<void(const std::vector<std::uint64_t>& nodes)>;

    CloseReporter(Loop& loop, OnClosed onClosed);

    /// False in a container: it takes the kernel's own root.
    [[nodiscard]] bool isPossible() const { return static_cast<bool>(m_events); }
    /// `root` is the top folder of the mounted share.
    void start(Fd root);
    /// Once `then` runs, it can be destroyed without waiting.
    void stop(Callback then);

private:
    void await();
    void report();

    Loop& m_loop;
    OnClosed m_onClosed;
    Fd m_events;
    std::optional<Watch> m_watch;
    Timer m_gathering;
    bool m_stopped = false;
    /// Taking an event opens and closes the file, which may need the loop to serve a request.
    std::optional<Worker> m_worker;
};

} // namespace cordon::guest
