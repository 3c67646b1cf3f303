#pragma once

#include "engine/base/Files.h"
#include "engine/guest/FuseRelay.h"

#include <map>

namespace cordon::guest {

/// Mounts the folders that the user grants to a running guest, and unmounts them when the host
/// says that they are gone. By then the host has already stopped serving them.
class LateMounts {
public:
    /// `toHost` sends a Control packet.
    LateMounts(Loop& loop, std::function<void(const std::string&)> toHost);

    /// For a channel of the kind Mount.
    void add(std::string_view header, Channel channel);
    void remove(std::uint32_t number);
    /// Before the guest ends: fails every request, so that each process can be killed.
    void abort();

private:
    struct Mounted;

    Loop& m_loop;
    std::function<void(const std::string&)> m_toHost;
    std::map<std::uint32_t, std::shared_ptr<Mounted>> m_mounts;
    /// In order, so that a place is clear before it is used again.
    Worker m_worker;
};

} // namespace cordon::guest
