#pragma once

#include "engine/fleet/Hosts.h"
#include "engine/fleet/Pool.h"
#include "engine/runtime/Container.h"

namespace cordon {

class Settings;

/// Every place where a guest can run, and who gets to run where. Calls belong to the loop's thread.
class Fleet {
public:
    struct Capacity {
        /// On this computer at once.
        unsigned sandboxes = 200;
        /// What a computer must have left for a start.
        std::uint64_t freeBytes = 512 << 20;
    };
    struct Request {
        std::string tier;
        /// A host's name, localHostName, or empty for any with room.
        std::string host;
        /// It serves a start that is to come, and so takes no room of its own.
        bool isErrand = false;
    };
    /// It counts against its host's capacity for as long as a copy lives.
    using Seat = std::shared_ptr<void>;
    struct Admission {
        Placement placement;
        Seat seat;
        /// To be dropped once the guest has booted.
        Turnstile::Pass turn;
    };
    /// `failure` is null on success.
    using Admitted = std::function<void(Admission, const Error* failure)>;

    /// Adds its keys to `settings`, which is engine.toml.
    Fleet(Loop& loop, const Paths& paths, Settings& settings);
    virtual ~Fleet() = default;

    /// Finds a host with room, and waits for a turn to boot there.
    void admit(const Request& request, const Progress& progress, const Admitted& done);
    /// For a guest that an earlier engine started.
    [[nodiscard]] Seat seatOn(const std::string& host);
    [[nodiscard]] std::size_t runningOn(const std::string& host) const;
    [[nodiscard]] std::size_t queued() const;

    /// A host that is no longer listed counts as this computer, which has none of its guests.
    [[nodiscard]] virtual Runtime& runtimeOf(const std::string& tier, const Placement& placement);
    /// For that runtime's calls.
    [[nodiscard]] Worker& workerOf(const Placement& placement, Worker& local) const;

    [[nodiscard]] LocalHost& local() { return m_local; }
    [[nodiscard]] Hosts& hosts() { return m_hosts; }
    [[nodiscard]] Pool& pool() { return m_pool; }
    [[nodiscard]] const Capacity& capacity() const { return m_capacity; }
    [[nodiscard]] const std::string& backend() const { return m_backend; }

    /// A host's answer to examine(), or why it gave none.
    struct Survey {
        Host* host = nullptr;
        RemoteHost::Facts facts;
        std::string problem;
    };
    /// Asks all at once.
    static void survey(const std::vector<Host*>& hosts,
                       const std::function<void(const std::vector<Survey>&)>& done);
    /// Of this computer, by the kernel's estimate.
    [[nodiscard]] static std::uint64_t availableMemory();

private:
    void addSettings(Settings& settings);
    /// Why there is no room, or empty.
    [[nodiscard]] std::string lackOfRoom(const std::string& host, unsigned capacity,
                                         std::uint64_t freeBytes) const;
    void admitElsewhere(const Request& request, std::vector<std::string> refusals,
                        const Progress& progress, const Admitted& done);
    void queue(Turnstile& starts, const std::string& host, bool takesSeat, const Progress& progress,
               const Admitted& done);

    Capacity m_capacity;
    std::string m_backend;
    std::map<std::string, Seat> m_seats;
    LocalHost m_local;
    Container m_containers;
    LocalMachine m_microVms{m_local, Board::MicroVm, Carrier::Socket};
    LocalMachine m_overConsole{m_local, Board::MicroVm, Carrier::Console};
    LocalMachine m_cloudHypervisor{m_local, Board::CloudHypervisor, Carrier::Console};
    LocalMachine m_vms{m_local, Board::Q35, Carrier::Socket};
    Turnstile m_machineStarts;
    Turnstile m_containerStarts;
    Pool m_pool;
    Hosts m_hosts;
};

} // namespace cordon
