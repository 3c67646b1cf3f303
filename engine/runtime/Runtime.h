#pragma once

#include "engine/base/Process.h"
#include "engine/image/Image.h"
#include "engine/runtime/Footprint.h"

namespace cordon {

/// What to start a guest from. It says nothing of any workspace: the warden binds the guest later.
struct GuestSpec {
    /// Unique on the host, and short.
    std::string name;
    /// Holds the sandbox's disk, which is made if it is missing.
    Path folder;
    Path socketFolder;
    Image image;
    /// May be empty.
    Path agentDisk;
    std::uint64_t memoryBytes = 0;
    unsigned cpus = 0;
    /// Of a disk that must be made.
    std::uint64_t diskBytes = 0;
    bool mayBePooled = true;
    /// It will wait to be claimed, and may use the time to prepare.
    bool spare = false;
};

[[nodiscard]] inline std::string guestNameFor(const std::string& id)
{
    return "cordon-" + id;
}

/// A machine's disk in its folder.
constexpr const char* diskFileName = "disk.img";
/// A container's.
constexpr const char* diskFolderName = "disk";

/// All that is needed to find a guest again, even by another daemon.
struct GuestRef {
    std::string name;
    std::vector<ProcessId> processes;
    /// As in its spec.
    Path folder;
};

struct StartedGuest {
    GuestRef ref;
    /// To the guest agent.
    Fd link;
    /// What it prints, to explain a failed boot.
    Fd console;
    /// Whether it had booted before it was asked for.
    bool fromPool = false;
};

/// One way of running guests. Calls block, throw on failure, and may come from several threads.
class Runtime {
public:
    virtual ~Runtime() = default;

    /// The words of the event schema.
    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual std::string isolationLevel() const = 0;
    /// Whether a link passes through this process, and may lose bytes or end while the guest lives.
    [[nodiscard]] virtual bool linksByLine() const { return false; }

    /// After a failure, destroy() by the name removes whatever was made.
    [[nodiscard]] virtual StartedGuest start(const GuestSpec& spec, const Progress& progress) = 0;
    virtual void setPaused(const GuestRef& guest, bool paused) = 0;
    [[nodiscard]] virtual Footprint measure(const GuestRef& guest) = 0;
    /// For good, and with no help from the guest or its warden. Doing it twice is no error.
    virtual void freeze(const GuestRef& guest) = 0;
    /// A guest that is already gone is no error.
    virtual void destroy(const GuestRef& guest) = 0;

    /// With linksByLine(): a new link, which ends any other. Empty if the guest is gone.
    [[nodiscard]] virtual Fd relink(const GuestRef& /*guest*/) { return {}; }
    /// For a disk that is not in the guest's folder: copies it into the folder `to`. A disk that is
    /// in the guest's folder at its next start takes its place.
    virtual void fetchDisk(const GuestRef& /*guest*/, const Path& /*to*/) {}
    /// Removes such a disk.
    virtual void eraseDisk(const GuestRef& /*guest*/) {}
};

} // namespace cordon
