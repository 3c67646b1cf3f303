#include "engine/runtime/Machine.h"

#include "engine/base/Error.h"
#include "engine/base/Sockets.h"

#include <fcntl.h>
#include <sys/sendfile.h>

#include <fstream>

namespace cordon {
namespace {

namespace fs = std::filesystem;

Fd connectTo(const Path& socket)
{
    Fd connection = connectUnix(socket);
    checked(connection.get(), "connect to the machine at " + socket.string());
    return connection;
}

/// cloud-hypervisor guesses a disk's format, and a header that a guest wrote could name any file of
/// the host. The file systems here leave their first sector empty.
void requireNoHeader(const std::vector<MachinePlan::Disk>& disks)
{
    for (const MachinePlan::Disk& disk : disks) {
        std::array<char, 512> sector{};
        std::ifstream{disk.file}.read(sector.data(), sector.size());
        if (sector != decltype(sector){})
            throw Error{ErrorCode::Storage,
                        disk.file.string() + " does not begin as a plain disk does"};
    }
}

} // namespace

std::string Machine::name() const
{
    if (m_board == Board::CloudHypervisor)
        return "cloud-hypervisor";
    return m_board == Board::Q35 ? "qemu-q35" : "qemu-microvm";
}

void Machine::makeDisk(const Path& disk, std::uint64_t bytes)
{
    const Path draft = disk.string() + ".new";
    writeFile(draft, "");
    fs::resize_file(draft, bytes);
    runChecked(
        "make the sandbox's disk",
        {.arguments = {requireProgram("mke2fs", "e2fsprogs"), "-q", "-t", "ext4", "-m", "0", "-O",
                       "sparse_super2,^resize_inode", "-E",
                       "lazy_itable_init=1,lazy_journal_init=1,nodiscard,num_backup_sb=0", draft}});
    fs::rename(draft, disk);
}

void Machine::writeInitrd(const Path& file, const Image& image)
{
    // Not through memory: each worker's heap would keep its megabytes.
    const Fd whole = openFile(file, O_WRONLY | O_CREAT | O_TRUNC);
    for (const Path& archive : {image.modules, siblingProgram("cordon-guest.cpio")}) {
        const Fd part = openFile(archive, O_RDONLY);
        while (
            checked(sendfile(whole.get(), part.get(), nullptr, 1 << 30), "write " + file.string())
            > 0) {
        }
    }
}

StartedGuest Machine::boot(const GuestSpec& spec, const MachinePlan& plan)
{
    const GuestRef guest{.name = spec.name, .folder = spec.folder};
    // Paused, so that none of its first words are lost before the sockets are connected.
    m_libvirt.create(domainXml(spec, plan), !linksByLine());
    if (linksByLine()) {
        Fd link = relink(guest);
        if (!link)
            throw Error{ErrorCode::Hypervisor, "the machine ended as it started"};
        return {guest, std::move(link), makePipe().first};
    }
    StartedGuest started{guest, connectTo(plan.linkSocket), connectTo(plan.consoleSocket)};
    m_libvirt.setPaused(spec.name, false);
    // Nothing else may take the link over.
    for (const Path& used : {plan.linkSocket, plan.consoleSocket})
        fs::remove(used);
    return started;
}

LocalHost::LocalHost(const Paths& paths)
    : embeddedRoot{paths.socketFolder() / "virt"},
      qemu{Libvirt::uriForThisUser(embeddedRoot, paths.cache / "libvirt")},
      cloudHypervisor{geteuid() == 0 ? "ch:///system" : "ch:///session"}
{
}

StartedGuest LocalMachine::start(const GuestSpec& spec, const Progress& /*progress*/)
{
    MachinePlan plan = blankPlan();
    if (plan.board == Board::CloudHypervisor && m_host.noKvm) {
        throw Error{ErrorCode::Unsupported, "cloud-hypervisor needs KVM, but "
                                                + m_host.noKvm->reason
                                                + "; take `backend` out of engine.toml"};
    }
    if (m_host.noKvm)
        plan.emulatedKilohertz = counterKilohertz();
    plan.kernel = spec.image.kernel;
    plan.initrd = spec.folder / "initrd";
    plan.disks = disksOf(spec);
    plan.linkSocket = spec.socketFolder / "link.sock";
    plan.consoleSocket = spec.socketFolder / "console.sock";
    if (!fs::exists(spec.folder / diskFileName))
        makeDisk(spec.folder / diskFileName, spec.diskBytes);
    if (plan.board == Board::CloudHypervisor)
        requireNoHeader(plan.disks);
    writeInitrd(plan.initrd, spec.image);
    StartedGuest started = boot(spec, plan);
    fs::remove(plan.initrd);
    return started;
}

void LocalMachine::destroy(const GuestRef& guest)
{
    if (blankPlan().board == Board::CloudHypervisor && m_host.noKvm)
        return;
    libvirt().destroy(guest.name);
    // libvirt keeps a log for each domain for ever.
    const Path cache = environmentValue("XDG_CACHE_HOME");
    const Path logs = geteuid() == 0
                          ? m_host.embeddedRoot / "log/qemu"
                          : (cache.empty() ? userHome() / ".cache" : cache) / "libvirt/qemu/log";
    std::error_code ignored;
    fs::remove(logs / (guest.name + ".log"), ignored);
}

} // namespace cordon
