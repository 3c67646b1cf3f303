#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cordon {

/// Why machines are emulated here, and what the user can do about it.
struct NoKvm {
    std::string reason;
    std::string remedy;
};

/// Empty if KVM can be used.
[[nodiscard]] std::optional<NoKvm> whyNoKvm();

/// The same decision, from the facts. Some hosts let /dev/kvm open although no guest would boot,
/// so the processor's flags count too.
[[nodiscard]] std::optional<NoKvm> whyNoKvm(std::string_view cpuInfo, bool deviceOpens,
                                            bool turnedOff);

/// How fast the time-stamp counter runs. Measured on first use, in 20 ms.
[[nodiscard]] std::uint64_t counterKilohertz();

} // namespace cordon
