#pragma once

#include "engine/guest/HeldCommands.h"
#include "engine/guest/ProcessGuard.h"

#include <atomic>
#include <optional>
#include <vector>

namespace cordon::guest {

class Network;
class PrivateFolders;
struct WriteCall;

/// Tells the host what the agent's processes do that only the guest can see: the programs they
/// start and their attempts on the read-only system. The calls go on as they would, but for those
/// that make, move or remove a private folder, and programs that command rules name. Its threads
/// run until the guest ends, and so must it.
class Observer {
public:
    /// Writes below `writableFolders` are of no interest. `ruledPrograms` is for HeldCommands.
    Observer(Loop& loop, Channel reports, Network& network, PrivateFolders& privateFolders,
             std::vector<Path> writableFolders, std::vector<std::string> ruledPrograms,
             unsigned maxProcesses);

    /// Watches the processes under one SyscallFilter, whose descriptor will arrive on `courier`.
    void watch(Fd courier);

private:
    // On a watching thread, because looking at a path can wait for the host.
    void serve(const std::shared_ptr<const Fd>& listener);
    /// The call's error number or 0, if it has been carried out.
    [[nodiscard]] std::optional<int> inspect(const seccomp_notif& call);
    [[nodiscard]] std::optional<int> inspectWrite(const seccomp_notif& call, const WriteCall& kind);
    void inspectExec(const seccomp_notif& call, const WaitingCall& waiting);
    void inspectConnect(const seccomp_notif& call);
    [[nodiscard]] bool liesOnSystem(const Path& path) const;
    void report(Report kind, std::string details);

    Loop& m_loop;
    Channel m_reports;
    Network& m_network;
    PrivateFolders& m_privateFolders;
    const std::vector<Path> m_writableFolders;
    HeldCommands m_held;
    ProcessGuard m_processes;
    std::atomic<bool> m_congested = false;
};

} // namespace cordon::guest
