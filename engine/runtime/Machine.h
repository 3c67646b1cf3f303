#pragma once

#include "engine/runtime/DomainXml.h"
#include "engine/runtime/Libvirt.h"
#include "engine/runtime/Processor.h"

namespace cordon {

/// Guests that are libvirt's domains.
class Machine : public Runtime {
public:
    Machine(Libvirt& libvirt, Board board, Carrier carrier)
        : m_libvirt{libvirt}, m_board{board}, m_carrier{carrier}
    {
    }

    [[nodiscard]] std::string name() const override;
    [[nodiscard]] bool linksByLine() const override { return m_carrier != Carrier::Socket; }

    void setPaused(const GuestRef& guest, bool paused) override
    {
        m_libvirt.setPaused(guest.name, paused);
    }
    [[nodiscard]] Footprint measure(const GuestRef& guest) override
    {
        return m_libvirt.measure(guest.name);
    }
    void freeze(const GuestRef& guest) override { setPaused(guest, true); }
    [[nodiscard]] Fd relink(const GuestRef& guest) override
    {
        return m_libvirt.openLink(guest.name, m_carrier);
    }

protected:
    /// Sparse: it takes only what the guest keeps on it.
    static void makeDisk(const Path& disk, std::uint64_t bytes);
    /// The guest agent is no part of the image, so that the two are always of one version.
    static void writeInitrd(const Path& file, const Image& image);

    [[nodiscard]] Libvirt& libvirt() const { return m_libvirt; }
    /// With only its board and carrier.
    [[nodiscard]] MachinePlan blankPlan() const { return {m_board, m_carrier}; }
    [[nodiscard]] StartedGuest boot(const GuestSpec& spec, const MachinePlan& plan);

private:
    Libvirt& m_libvirt;
    Board m_board;
    Carrier m_carrier;
};

/// The hypervisors of this computer.
struct LocalHost {
    explicit LocalHost(const Paths& paths);

    Path embeddedRoot;
    std::optional<NoKvm> noKvm = whyNoKvm();
    Libvirt qemu;
    Libvirt cloudHypervisor;
};

/// On this computer: with KVM where that works, else emulated.
class LocalMachine final : public Machine {
public:
    LocalMachine(LocalHost& host, Board board, Carrier carrier)
        : Machine{board == Board::CloudHypervisor ? host.cloudHypervisor : host.qemu, board,
                  carrier},
          m_host{host}
    {
    }

    [[nodiscard]] std::string isolationLevel() const override
    {
        return m_host.noKvm ? "emulated" : "hardware";
    }
    [[nodiscard]] StartedGuest start(const GuestSpec& spec, const Progress& progress) override;
    void destroy(const GuestRef& guest) override;

private:
    LocalHost& m_host;
};

} // namespace cordon
