#pragma once

// For the files that call libvirt.

#include "engine/base/Error.h"

#include <libvirt/libvirt.h>
#include <libvirt/virterror.h>

#include <memory>

namespace cordon::virt {

template <auto release>
struct Releaser {
    // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): free() takes any array.
    void operator()(auto* object) const noexcept { release(object); }
};
using Domain = std::unique_ptr<virDomain, Releaser<virDomainFree>>;
using Stream = std::unique_ptr<virStream, Releaser<virStreamFree>>;
using StoragePool = std::unique_ptr<virStoragePool, Releaser<virStoragePoolFree>>;
using Volume = std::unique_ptr<virStorageVol, Releaser<virStorageVolFree>>;

/// libvirt keeps one error per thread, and its next call clears it.
[[noreturn]] inline void fail(const std::string& action)
{
    const std::string cause = virGetLastErrorMessage();
    throw Error{ErrorCode::Hypervisor, "cannot " + action + ": " + cause};
}

/// Takes over a text that libvirt returned, or throws if it returned none.
inline std::string take(char* text, const std::string& action)
{
    const std::unique_ptr<char, Releaser<std::free>> owned{text};
    if (!owned)
        fail(action);
    return text;
}

} // namespace cordon::virt
