#pragma once

#include "engine/serve/Leases.h"

#include <deque>

namespace cordon {

/// The commands that clients of `cordon serve` run. Calls may come from any thread.
class Jobs {
public:
    /// Leaves the server threads for other calls.
    static constexpr std::size_t maxRunning = 192;
    static constexpr std::size_t maxEnded = 64;
    static constexpr std::size_t maxLogBytes = 1 << 20;

    struct Order {
        std::vector<std::string> words;
        /// Empty for the workspace.
        std::string folder;
        Leases::Texts variables;
        /// Zero for none.
        Duration timeout{};
        bool takesInput = false;
        bool keepsLog = false;
    };

    struct Job {
        /// Above any process id, so that a `kill` in the guest hits nothing else.
        int id = 0;
        std::string sandbox;
        Order order;
        TimePoint startedAt;
        std::optional<TimePoint> endedAt;
        std::optional<int> status;
        /// The end of its output and errors, and how much came before.
        std::string log;
        std::size_t logStart = 0;
        std::shared_ptr<CommandControls> controls = std::make_shared<CommandControls>();
    };

    struct Handlers {
        std::function<void(int id)> onStart;
        std::function<void(GuestCommand::Stream, std::string_view)> onOutput;
        std::function<void()> onTick;
    };

    explicit Jobs(Leases& leases) : m_leases{leases} {}

    /// Blocks until it has ended.
    GuestCommand::Result run(const Leases::Lease& lease, const Order& order,
                             const Handlers& handlers);
    /// Throws NotFound.
    [[nodiscard]] Job find(const Leases::Lease& lease, const std::string& id);
    /// Throws NotFound also if it has ended.
    [[nodiscard]] std::shared_ptr<CommandControls> controlsOf(const Leases::Lease& lease,
                                                              const std::string& id);
    [[nodiscard]] std::vector<Job> runningIn(const Leases::Lease& lease);

private:
    Job& add(const Leases::Lease& lease, const Order& order);
    void log(Job& job, std::string_view bytes);
    void finish(Job& job, std::optional<int> status);

    Leases& m_leases;
    std::mutex m_mutex;
    std::map<int, Job> m_jobs;
    std::deque<int> m_ended;
    int m_lastId = 5'000'000;
};

} // namespace cordon
