#pragma once

namespace cordon::guest {

/// For a machine that waits in the pool. A copy of the guest agent is bound to a made-up sandbox
/// and runs `true`, in namespaces that then go. The real binding finds its files cached, its
/// memory mapped, and under emulation its code translated. To be called before any thread starts.
void rehearse();

} // namespace cordon::guest
