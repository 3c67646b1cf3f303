#include "engine/runtime/DomainXml.h"

#include "engine/base/Text.h"
#include "engine/runtime/Xml.h"

namespace cordon {
namespace {

using xml::add;

/// What a sandbox has no use for, and would spend most of its boot on: clocks and buses that are
/// not there, self-tests, tracing, and the checking of modules that the host has supplied.
constexpr auto leanKernel =
    " cryptomgr.notests init_on_alloc=0 swiotlb=noforce no_timer_check nowatchdog audit=0"
    " rcupdate.rcu_expedited=1 lsm=landlock,yama dhash_entries=65536 ihash_entries=32768"
    " thash_entries=2048 8250.nr_uarts=1 initcall_blacklist=cmos_init,jent_mod_init,"
    "load_system_certificate_list,ftrace_check_for_weak_functions,tracer_init_tracefs,"
    "trace_eval_init,init_kprobe_trace,bpf_tcp_ca_kfunc_init,bpf_dummy_struct_ops_init,"
    "init_encrypted,crypto_kdf108_init,blake2s_mod_init,nvme_core_init,init_ima,init_evm,"
    "param_sysfs_builtin_init,slab_sysfs_init,vga_arb_device_init,crc_t10dif_mod_init,"
    "crc64_rocksoft_mod_init,add_pcspkr";

std::string emulationArguments(Board board, std::uint64_t kilohertz)
{
    // An emulated processor does not speculate, and translates a program afresh for each address
    // that it is loaded at.
    std::string arguments = " mitigations=off norandmaps";
    // A booting kernel patches its own code, and QEMU 7 may then leave another processor with a
    // stale translation. So the guest agent starts the others later, and they need not measure
    // their speed, which the kernel counts in 250ths of a second.
    arguments += " maxcpus=1 noreplace-smp cpu_init_udelay=0 lpj=" + std::to_string(kilohertz * 4);
    // An emulated microVM has no timer to calibrate its clock against, and hangs trying.
    if (board == Board::MicroVm)
        arguments += " tsc=reliable tsc_early_khz=" + std::to_string(kilohertz);
    return arguments;
}

std::string kernelArguments(const GuestSpec& spec, const MachinePlan& plan)
{
    std::string arguments = plan.carrier == Carrier::Socket ? "console=ttyS0" : "console=null";
    arguments += " quiet loglevel=2 panic=-1 reboot=t rdinit=/cordon-guest";
    arguments += plan.board == Board::Q35 ? " swiotlb=noforce cordon_init=1" : leanKernel;
    if (plan.emulatedKilohertz)
        arguments += emulationArguments(plan.board, *plan.emulatedKilohertz);

    // The kernel hands arguments that it does not know to its first process as variables.
    std::vector<std::string> roles;
    std::ranges::transform(plan.disks, std::back_inserter(roles), &MachinePlan::Disk::role);
    arguments += " cordon_disks=" + join(roles, ",");
    if (plan.carrier != Carrier::Socket)
        arguments +=
            plan.carrier == Carrier::Console ? " cordon_line=console" : " cordon_line=port";
    if (spec.spare)
        arguments += " cordon_spare=1";
    return arguments + " -- machine";
}

std::uint64_t mebibytesFor(std::uint64_t bytes)
{
    // QEMU's microvm is known to hang with exactly 2 GiB.
    const std::uint64_t mebibytes = bytes >> 20;
    return mebibytes == 2048 ? 2046 : mebibytes;
}

class Devices {
public:
    Devices(pugi::xml_node devices, const MachinePlan& plan) : m_node{devices}, m_plan{plan} {}

    void addAll()
    {
        for (char letter = 'a'; const MachinePlan::Disk& disk : m_plan.disks)
            addDisk(disk, std::string{"vd"} + letter++);
        addLink();
        // Its driver takes no other device.
        if (m_plan.board == Board::CloudHypervisor)
            return;
        add(m_node, "controller", {{"type", "usb"}, {"model", "none"}});
        // It gives the host back what the guest frees.
        place(add(m_node, "memballoon", {{"model", "virtio"}, {"freePageReporting", "on"}}));
    }

private:
    void place(pugi::xml_node device)
    {
        if (m_plan.board == Board::MicroVm)
            add(device, "address", {{"type", "virtio-mmio"}});
        // On the root bus, which spares the guest a bridge for each.
        else if (m_plan.board == Board::Q35)
            add(device, "address",
                {{"type", "pci"}, {"bus", "0"}, {"slot", std::to_string(m_nextSlot++)}});
    }

    void addDisk(const MachinePlan::Disk& source, const std::string& target)
    {
        const bool writable = source.role == "disk";
        const pugi::xml_node disk = add(m_node, "disk", {{"type", "file"}, {"device", "disk"}});
        if (m_plan.board != Board::CloudHypervisor) {
            add(disk, "driver",
                {{"name", "qemu"}, {"type", "raw"}, {"discard", writable ? "unmap" : "ignore"}});
        }
        add(disk, "source", {{"file", source.file}});
        add(disk, "target", {{"dev", target}, {"bus", "virtio"}});
        place(disk);
        if (!writable)
            add(disk, "readonly");
    }

    void addLink()
    {
        if (m_plan.board != Board::CloudHypervisor)
            place(add(m_node, "controller", {{"type", "virtio-serial"}}));
        if (m_plan.carrier == Carrier::Console) {
            add(add(m_node, "console", {{"type", "pty"}}), "target", {{"type", "virtio"}});
            return;
        }
        const pugi::xml_node link = add(m_node, "channel", {{"type", "unix"}});
        add(link, "target", {{"type", "virtio"}, {"name", linkPortName}});
        if (m_plan.carrier != Carrier::Socket)
            return;
        add(link, "source", {{"mode", "bind"}, {"path", m_plan.linkSocket}});
        // A socket, because a guest could fill a file.
        add(add(m_node, "serial", {{"type", "unix"}}), "source",
            {{"mode", "bind"}, {"path", m_plan.consoleSocket}});
    }

    pugi::xml_node m_node;
    const MachinePlan& m_plan;
    int m_nextSlot = 2;
};

void addProcessor(pugi::xml_node domain, bool emulated)
{
    add(add(domain, "features"), "acpi");
    const pugi::xml_node cpu =
        add(domain, "cpu", {{"mode", emulated ? "maximum" : "host-passthrough"}});
    if (!emulated)
        return;
    // The first tells programs to copy memory with an instruction that QEMU emulates byte by byte.
    // The second adds a level to each walk of the page tables.
    for (const char* feature : {"erms", "la57"})
        add(cpu, "feature", {{"policy", "disable"}, {"name", feature}});
    // QEMU would keep up to 1 GiB of translated code.
    add(add(domain.child("features"), "tcg"), "tb-cache", {{"unit", "MiB"}}, "512");
}

} // namespace

std::vector<MachinePlan::Disk> disksOf(const GuestSpec& spec)
{
    std::vector<MachinePlan::Disk> disks{{"system", spec.image.root},
                                         {"disk", spec.folder / diskFileName},
                                         {"agent", spec.agentDisk},
                                         {"layer", spec.image.layer}};
    std::erase_if(disks, [](const MachinePlan::Disk& disk) { return disk.file.empty(); });
    return disks;
}

std::string domainXml(const GuestSpec& spec, const MachinePlan& plan)
{
    const bool emulated = plan.emulatedKilohertz.has_value();
    pugi::xml_document document;
    const pugi::xml_node domain =
        add(document.root(), "domain", {{"type", emulated ? "qemu" : "kvm"}});
    add(domain, "name", {}, spec.name);
    add(domain, "memory", {{"unit", "MiB"}}, std::to_string(mebibytesFor(spec.memoryBytes)));
    add(domain, "vcpu", {}, std::to_string(spec.cpus));

    const pugi::xml_node os = add(domain, "os");
    pugi::xml_node type = add(os, "type", {{"arch", "x86_64"}}, "hvm");
    add(os, "kernel", {}, plan.kernel);
    add(os, "initrd", {}, plan.initrd);
    add(os, "cmdline", {}, kernelArguments(spec, plan));
    if (plan.board != Board::CloudHypervisor) {
        type.append_attribute("machine") = plan.board == Board::Q35 ? "q35" : "microvm";
        addProcessor(domain, emulated);
    }
    for (const char* event : {"on_poweroff", "on_reboot", "on_crash"})
        add(domain, event, {}, "destroy");
    Devices{add(domain, "devices"), plan}.addAll();
    return xml::textOf(document);
}

} // namespace cordon
