#pragma once

#include "engine/runtime/Machine.h"

#include <atomic>
#include <set>

namespace cordon {

class Volumes;

/// Another computer's libvirt. Calls block, and may come from several threads.
class RemoteHost {
public:
    struct Facts {
        std::string versions;
        unsigned cpus = 0;
        std::uint64_t freeBytes = 0;
        /// As in MachinePlan.
        std::optional<std::uint64_t> emulatedKilohertz;
    };

    /// `folder` holds the images and disks there, and is this engine's alone.
    RemoteHost(const std::string& uri, Path folder);

    [[nodiscard]] Libvirt& libvirt() { return m_libvirt; }
    [[nodiscard]] const Path& folder() const { return m_folder; }
    [[nodiscard]] Facts examine();
    /// As of the last examine(), which must have been made. Does not block.
    [[nodiscard]] bool emulates() const { return m_emulates; }
    [[nodiscard]] Volumes volumes();

    /// Uploads a file of the cache unless it is there, and returns its path there.
    [[nodiscard]] Path mirror(const Path& file, const Progress& progress);
    /// Removes the uploads whose builds are not among these.
    void keepOnly(const std::set<std::string>& buildIds);
    /// Removes the folder.
    void clear();

private:
    Libvirt m_libvirt;
    Path m_folder;
    std::mutex m_uploading;
    std::atomic<bool> m_emulates = true;
};

/// Its disk stays on that host for as long as its sandbox is kept.
class RemoteMachine final : public Machine {
public:
    RemoteMachine(RemoteHost& host, Board board)
        : Machine{host.libvirt(), board, Carrier::Channel}, m_host{host}
    {
    }

    [[nodiscard]] std::string isolationLevel() const override
    {
        return m_host.emulates() ? "emulated" : "hardware";
    }
    [[nodiscard]] StartedGuest start(const GuestSpec& spec, const Progress& progress) override;
    void destroy(const GuestRef& guest) override;
    void fetchDisk(const GuestRef& guest, const Path& to) override;
    void eraseDisk(const GuestRef& guest) override;

private:
    RemoteHost& m_host;
};

} // namespace cordon
