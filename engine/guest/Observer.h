#pragma once

#include "engine/base/Files.h"
#include "engine/wire/Mux.h"

#include <atomic>
#include <vector>

struct seccomp_notif;

namespace cordon::guest {

class Network;

/// Tells the host what the agent's processes do that only the guest can see: the programs they
/// start and their attempts on the read-only system. It decides nothing; the calls go on as they
/// would. Its threads run until the guest ends, and so must it.
class Observer {
public:
    /// Writes below `writableFolders` are of no interest.
    Observer(Loop& loop, Channel reports, Network& network, std::vector<Path> writableFolders);

    /// Watches the processes under one SyscallFilter, whose descriptor will arrive on `courier`.
    void watch(Fd courier);

private:
    // On a watching thread, because looking at a path can wait for the host.
    void serve(const Fd& listener);
    void inspect(const seccomp_notif& call);
    void inspectExec(const seccomp_notif& call);
    void inspectConnect(const seccomp_notif& call);
    [[nodiscard]] bool liesOnSystem(const Path& path) const;
    void report(Report kind, std::string details);

    Loop& m_loop;
    Channel m_reports;
    Network& m_network;
    const std::vector<Path> m_writableFolders;
    std::atomic<bool> m_congested = false;
};

} // namespace cordon::guest
