#include "engine/runtime/MicroVm.h"

#include "engine/base/Error.h"
#include "engine/base/Sockets.h"
#include "engine/runtime/DomainXml.h"

namespace cordon {
namespace {

namespace fs = std::filesystem;

/// Sparse: it takes only what the guest keeps on it.
constexpr std::uintmax_t diskBytes = std::uintmax_t{32} << 30;

void makeDisk(const Path& disk)
{
    const Path draft = disk.string() + ".new";
    writeFile(draft, "");
    fs::resize_file(draft, diskBytes);
    runChecked(
        "make the sandbox's disk",
        {.arguments = {requireProgram("mke2fs", "e2fsprogs"), "-q", "-t", "ext4", "-m", "0", "-O",
                       "sparse_super2,^resize_inode", "-E",
                       "lazy_itable_init=1,lazy_journal_init=1,nodiscard,num_backup_sb=0", draft}});
    fs::rename(draft, disk);
}

Fd connectTo(const Path& socket)
{
    Fd connection = connectUnix(socket);
    checked(connection.get(), "connect to the machine at " + socket.string());
    return connection;
}

} // namespace

MicroVm::MicroVm(const Paths& paths)
    : m_embeddedRoot{paths.socketFolder() / "virt"},
      m_libvirt{Libvirt::uriForThisUser(m_embeddedRoot, paths.cache / "libvirt")}
{
}

StartedGuest MicroVm::start(const GuestSpec& spec, const Progress& /*progress*/)
{
    const MachineFiles files{spec};
    if (!fs::exists(files.disk))
        makeDisk(files.disk);
    // The guest agent is no part of the image, so that the two are always of one version.
    constexpr std::size_t maxArchiveBytes = 256 << 20;
    writeFile(files.initrd, readFile(spec.image.modules, maxArchiveBytes)
                                + readFile(siblingProgram("cordon-guest.cpio"), maxArchiveBytes));

    // Paused, so that none of its first words are lost before the sockets are connected.
    m_libvirt.create(microVmXml(spec, m_noKvm ? std::optional{counterKilohertz()} : std::nullopt),
                     true);
    StartedGuest started{{spec.name, {}}, connectTo(files.link), connectTo(files.console)};
    m_libvirt.setPaused(spec.name, false);
    // Nothing else may take the link over.
    for (const Path& used : {files.initrd, files.link, files.console})
        fs::remove(used);
    return started;
}

void MicroVm::setPaused(const GuestRef& guest, bool paused)
{
    m_libvirt.setPaused(guest.name, paused);
}

void MicroVm::destroy(const GuestRef& guest)
{
    m_libvirt.destroy(guest.name);
    // libvirt keeps a log for each domain for ever.
    const Path cache = environmentValue("XDG_CACHE_HOME");
    const Path logs = geteuid() == 0
                          ? m_embeddedRoot / "log/qemu"
                          : (cache.empty() ? userHome() / ".cache" : cache) / "libvirt/qemu/log";
    std::error_code ignored;
    fs::remove(logs / (guest.name + ".log"), ignored);
}

} // namespace cordon
