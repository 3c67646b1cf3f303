#pragma once

#include "engine/io/Loop.h"
#include "engine/runtime/Runtime.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace cordon {

/// Machines that have booted and wait, unbound, shaped like those of the latest starts. Each is
/// handed out once and never comes back. Nothing here reads what a guest sends.
class Pool final : public Runtime {
public:
    struct Settings {
        unsigned size = 2;
        /// After this long without a start, it is emptied.
        Duration idle = std::chrono::minutes{30};
    };
    struct Host {
        /// Whether sandboxes are booting, which go first.
        std::function<bool()> isBusy;
        std::function<bool()> hasMemoryToSpare;
    };

    /// Clears away what an earlier engine left.
    Pool(Loop& loop, Runtime& machines, Paths paths, Host host);
    ~Pool() override;

    // On the loop's thread.
    void configure(const Settings& settings);
    [[nodiscard]] const Settings& settings() const { return m_settings; }
    [[nodiscard]] std::size_t ready();

    [[nodiscard]] std::string name() const override { return m_machines.name(); }
    [[nodiscard]] std::string isolationLevel() const override
    {
        return m_machines.isolationLevel();
    }
    /// A guest from the pool has a name of its own. One with a disk already is booted afresh.
    [[nodiscard]] StartedGuest start(const GuestSpec& spec, const Progress& progress) override;
    void setPaused(const GuestRef& guest, bool paused) override
    {
        m_machines.setPaused(guest, paused);
    }
    [[nodiscard]] Footprint measure(const GuestRef& guest) override
    {
        return m_machines.measure(guest);
    }
    void freeze(const GuestRef& guest) override { m_machines.freeze(guest); }
    void destroy(const GuestRef& guest) override { m_machines.destroy(guest); }

private:
    struct Spare {
        GuestSpec spec;
        StartedGuest guest;
    };

    [[nodiscard]] std::optional<Spare> take(const GuestSpec& shape);
    void noteStart(const GuestSpec& shape);
    /// Takes one step towards the wanted guests.
    void tend();
    void work(Callback job);
    void boot(GuestSpec spec);
    void discard(const std::string& id);

    Loop& m_loop;
    Runtime& m_machines;
    Paths m_paths;
    Host m_host;
    Settings m_settings;
    /// The newest first.
    std::deque<GuestSpec> m_latest;
    TimePoint m_lastStart;
    bool m_working = false;
    Timer m_timer{m_loop};

    std::mutex m_mutex;
    std::deque<Spare> m_spares;
    std::atomic<bool> m_closing = false;
    std::optional<Worker> m_worker{std::in_place, m_loop, 1};
    Lifetime m_lifetime;
};

} // namespace cordon
