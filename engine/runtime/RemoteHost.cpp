#include "engine/runtime/RemoteHost.h"

#include "engine/runtime/Volumes.h"
#include "engine/runtime/Xml.h"

namespace cordon {
namespace {

constexpr std::string_view uploadPrefix = "build-";
// Marks in a guest's folder, so that a host is called only if it has something to clear away.
constexpr const char* machineMark = "machine-on-host";
constexpr const char* diskMark = "disk-on-host";

std::string diskVolume(const Path& guestFolder)
{
    return "disk-" + guestFolder.filename().string();
}

/// Some hosts offer KVM although no guest would boot, so the processor's flags count too.
bool hasKvm(virConnect* connection, const pugi::xml_document& capabilities)
{
    if (!capabilities.select_node("//guest/arch[@name='x86_64']/domain[@type='kvm']"))
        return false;
    std::ostringstream cpu;
    capabilities.select_node("//host/cpu").node().print(cpu);
    const std::string text = cpu.str();
    const char* list = text.c_str();
    pugi::xml_document expanded;
    expanded.load_string(virt::take(virConnectBaselineCPU(connection, &list, 1,
                                                          VIR_CONNECT_BASELINE_CPU_EXPAND_FEATURES),
                                    "read the host's processor")
                             .c_str());
    return expanded.select_node(
        "//feature[(@name='vmx' or @name='svm') and not(@policy='disable')]");
}

std::uint64_t freeMemoryOf(virConnect* connection)
{
    std::array<virNodeMemoryStats, 4> statistics{};
    int count = statistics.size();
    if (virNodeGetMemoryStats(connection, VIR_NODE_MEMORY_STATS_ALL_CELLS, statistics.data(),
                              &count, 0)
        < 0)
        virt::fail("read the host's free memory");
    std::uint64_t kibibytes = 0;
    for (const virNodeMemoryStats& each : statistics)
        kibibytes += std::string_view{each.field} == VIR_NODE_MEMORY_STATS_TOTAL ? 0 : each.value;
    return kibibytes << 10;
}

} // namespace

RemoteHost::RemoteHost(const std::string& uri, Path folder)
    // Nobody is there to type a password.
    : m_libvirt{uri + (uri.find('?') == std::string::npos ? '?' : '&') + "no_tty=1"},
      m_folder{std::move(folder)}
{
}

RemoteHost::Facts RemoteHost::examine()
{
    const auto connection = m_libvirt.connection();
    pugi::xml_document capabilities;
    capabilities.load_string(
        virt::take(virConnectGetCapabilities(connection.get()), "ask what the host can do")
            .c_str());
    if (!capabilities.select_node("//guest/arch[@name='x86_64']/machine[.='microvm']")) {
        throw Error{ErrorCode::Unsupported,
                    "the host has no QEMU with x86-64 microVMs; install qemu-system-x86 there"};
    }
    virNodeInfo node{};
    if (virNodeGetInfo(connection.get(), &node) < 0)
        virt::fail("read the host's processor");
    Facts facts{m_libvirt.versions(), node.cpus, freeMemoryOf(connection.get())};
    m_emulates = !hasKvm(connection.get(), capabilities);
    const std::uint64_t hertz =
        capabilities.select_node("//host/cpu/counter/@frequency").attribute().as_ullong();
    if (m_emulates)
        facts.emulatedKilohertz = hertz > 0 ? hertz / 1000 : std::uint64_t{node.mhz} * 1000;
    return facts;
}

Volumes RemoteHost::volumes()
{
    return {m_libvirt, m_folder.filename(), m_folder};
}

Path RemoteHost::mirror(const Path& file, const Progress& progress)
{
    const std::string name = std::string{uploadPrefix} + file.parent_path().filename().string()
                             + '-' + file.filename().string();
    const std::lock_guard lock{m_uploading};
    if (const Volumes there = volumes(); !there.has(name + ".whole") || !there.has(name)) {
        progress("Uploading " + file.filename().string() + " to the host, once");
        there.remove(name + ".whole");
        there.upload(file, name);
        there.touch(name + ".whole");
    }
    return m_folder / name;
}

void RemoteHost::keepOnly(const std::set<std::string>& buildIds)
{
    const std::lock_guard lock{m_uploading};
    const Volumes there = volumes();
    for (const std::string& name : there.names()) {
        const std::string rest = name.substr(name.find('-') + 1);
        if (name.starts_with(uploadPrefix) && !buildIds.contains(rest.substr(0, rest.find('-'))))
            there.remove(name);
    }
}

void RemoteHost::clear()
{
    volumes().removeAll();
}

StartedGuest RemoteMachine::start(const GuestSpec& spec, const Progress& progress)
{
    MachinePlan plan = blankPlan();
    plan.emulatedKilohertz = m_host.examine().emulatedKilohertz;
    plan.kernel = m_host.mirror(spec.image.kernel, progress);
    plan.disks = disksOf(spec);
    for (MachinePlan::Disk& disk : plan.disks) {
        disk.file = disk.role == "disk" ? m_host.folder() / diskVolume(spec.folder)
                                        : m_host.mirror(disk.file, progress);
    }
    // One that a lost link kept from being stopped.
    destroy({.name = spec.name, .folder = spec.folder});

    const Volumes there = m_host.volumes();
    const Path disk = spec.folder / diskFileName;
    if (!exists(disk) && !exists(spec.folder / diskMark))
        makeDisk(disk, spec.diskBytes);
    for (const char* mark : {diskMark, machineMark})
        writeFile(spec.folder / mark, "");
    if (exists(disk)) {
        there.upload(disk, diskVolume(spec.folder));
        remove(disk);
    }
    const std::string initrd = "initrd-" + spec.name;
    writeInitrd(spec.folder / initrd, spec.image);
    there.upload(spec.folder / initrd, initrd);
    remove(spec.folder / initrd);
    plan.initrd = m_host.folder() / initrd;
    return boot(spec, plan);
}

void RemoteMachine::destroy(const GuestRef& guest)
{
    if (!exists(guest.folder / machineMark))
        return;
    libvirt().destroy(guest.name);
    m_host.volumes().remove("initrd-" + guest.name);
    remove(guest.folder / machineMark);
}

void RemoteMachine::fetchDisk(const GuestRef& guest, const Path& to)
{
    if (!exists(guest.folder / diskFileName))
        m_host.volumes().download(diskVolume(guest.folder), to / diskFileName);
}

void RemoteMachine::eraseDisk(const GuestRef& guest)
{
    if (exists(guest.folder / diskMark))
        m_host.volumes().remove(diskVolume(guest.folder));
}

} // namespace cordon
