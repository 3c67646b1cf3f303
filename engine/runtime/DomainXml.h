#pragma once

#include "engine/runtime/Runtime.h"

namespace cordon {

enum class Board { MicroVm, Q35, CloudHypervisor };

/// What carries the link.
enum class Carrier {
    Socket,  ///< A virtio-serial port, on a Unix socket that the warden holds.
    Channel, ///< The same port, through a libvirt stream.
    Console, ///< A virtio console on a terminal, through a libvirt stream.
};

constexpr const char* linkPortName = "cordon.link";

/// A machine, with its files as its own host knows them.
struct MachinePlan {
    struct Disk {
        /// system, disk, agent or layer. Only the second is writable.
        std::string role;
        Path file;
    };

    Board board = Board::MicroVm;
    Carrier carrier = Carrier::Socket;
    /// How fast the time-stamp counter of an emulating host runs. Empty with KVM.
    std::optional<std::uint64_t> emulatedKilohertz;
    Path kernel;
    Path initrd;
    std::vector<Disk> disks;
    /// With Carrier::Socket.
    Path linkSocket;
    Path consoleSocket;
};

/// The disks of a guest with this spec, in its own folders.
[[nodiscard]] std::vector<MachinePlan::Disk> disksOf(const GuestSpec& spec);

/// libvirt's description of a machine: disks and a link, and no network card.
[[nodiscard]] std::string domainXml(const GuestSpec& spec, const MachinePlan& plan);

} // namespace cordon
