#pragma once

#include "engine/runtime/Runtime.h"

namespace cordon {

/// The files of a microVM, in its spec's folders.
struct MachineFiles {
    explicit MachineFiles(const GuestSpec& spec);

    Path disk;
    Path initrd;
    Path link;
    Path console;
};

/// libvirt's description of a microVM: three disks, a link and a console, and no network card.
/// `emulatedCounterKilohertz` is empty with KVM.
[[nodiscard]] std::string microVmXml(const GuestSpec& spec,
                                     std::optional<std::uint64_t> emulatedCounterKilohertz);

} // namespace cordon
