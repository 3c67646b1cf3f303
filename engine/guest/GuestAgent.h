#pragma once

#include "engine/base/JsonFwd.h"
#include "engine/guest/Command.h"
#include "engine/guest/FuseRelay.h"
#include "engine/guest/LateMounts.h"
#include "engine/guest/MemoryGuard.h"
#include "engine/guest/Network.h"
#include "engine/guest/Observer.h"
#include "engine/guest/PrivateFolders.h"
#include "engine/guest/SyscallFilter.h"
#include "engine/guest/SystemInit.h"

namespace cordon::guest {

enum class Habitat { Machine, Container };

/// The guest's first process. It waits, unbound, for the host to say which sandbox it is, then
/// runs the host's commands. The host trusts nothing that it does. It ends only with the guest.
class GuestAgent {
public:
    /// `init` is null unless the system has one.
    GuestAgent(Loop& loop, Fd link, Habitat habitat, SystemInit* init);

    /// Ends the guest.
    [[noreturn]] static void halt(Habitat habitat);

private:
    [[noreturn]] void leave();
    void onLinkLost();
    void haltWhenExpired(TimePoint expiry);
    void accept(ChannelKind kind, std::string_view header, Channel channel);
    void receive(std::string_view bytes);
    void handle(Control type, std::string_view payload);
    void bind(std::string_view request);
    void mountShares(const std::shared_ptr<const Json>& binding, std::size_t next);
    void finishBinding(const Json& binding);
    /// Runs one part of binding off the loop, which serves the shares meanwhile.
    void bindingStep(Callback step, Callback then);
    [[nodiscard]] Spawned start(std::string_view request);
    void reap();
    void shutDown(std::string_view request);

    Loop& m_loop;
    Habitat m_habitat;
    SystemInit* m_init;
    /// The device of a link that the host can take up again.
    Fd m_line;
    Mux m_link;
    Worker m_worker;
    Timer m_grace;
    Timer m_relink{m_loop};
    Timer m_expiry{m_loop};
    SyscallFilter m_filter;
    Network m_network;
    std::optional<Channel> m_control;
    MessageReader m_packets{maxSetupPacketBytes};
    /// By path, until it is bound.
    std::map<std::string, std::string> m_files;
    std::deque<FuseRelay> m_shares;
    std::deque<std::string> m_mountPoints;
    LateMounts m_lateMounts{m_loop,
                            [this](const std::string& packet) { m_control->write(packet); }};
    std::optional<PrivateFolders> m_privateFolders;
    std::optional<Observer> m_observer;
    std::optional<MemoryGuard> m_memoryGuard;
    std::list<std::optional<Command>> m_commands;
    /// What every command's request starts from.
    SpawnRequest m_terms;
    bool m_keepsDisk = true;
    bool m_shuttingDown = false;
    bool m_hasShutDown = false;
};

} // namespace cordon::guest
