#pragma once

#include "engine/base/Files.h"
#include "engine/runtime/Footprint.h"

#include <memory>
#include <mutex>

struct _virConnect;

namespace cordon {

enum class Carrier;

/// A connection to libvirt, opened on first use and again if it is lost. Calls block, throw
/// Error{Hypervisor}, and may come from several threads.
class Libvirt {
public:
    /// An ordinary user gets qemu:///session. Root gets the QEMU driver inside this process, with
    /// its state in `embeddedRoot`, so that no system daemon is needed or disturbed.
    /// What it learns of QEMU, which takes seconds, is kept in `cache`.
    [[nodiscard]] static std::string uriForThisUser(const Path& embeddedRoot, const Path& cache);

    explicit Libvirt(std::string uri) : m_uri{std::move(uri)} {}

    [[nodiscard]] const std::string& uri() const { return m_uri; }
    /// "libvirt 9.0.0, QEMU 7.2.19".
    [[nodiscard]] std::string versions();

    /// A transient domain: libvirt forgets it when it ends.
    void create(const std::string& xml, bool paused);
    void setPaused(const std::string& name, bool paused);
    /// Of the hypervisor's process.
    [[nodiscard]] Footprint measure(const std::string& name);
    /// A domain that is gone is no error.
    void destroy(const std::string& name);
    [[nodiscard]] bool exists(const std::string& name);
    /// A socket with the bytes of the domain's link, which closes if the stream or the connection
    /// ends. Empty if the domain is gone.
    [[nodiscard]] Fd openLink(const std::string& name, Carrier carrier);

    [[nodiscard]] std::shared_ptr<_virConnect> connection();

private:
    std::string m_uri;
    std::mutex m_mutex;
    std::shared_ptr<_virConnect> m_connection;
};

} // namespace cordon
