#include "engine/runtime/DomainXml.h"

#include <pugixml.hpp>

#include <sstream>

namespace cordon {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes = {},
                   const std::string& text = {})
{
    pugi::xml_node node = parent.append_child(name);
    for (const auto& [key, value] : attributes)
        node.append_attribute(key) = value.c_str();
    if (!text.empty())
        node.text() = text.c_str();
    return node;
}

std::string kernelArguments(const GuestSpec& spec, std::optional<std::uint64_t> counterKilohertz)
{
    std::string arguments = "console=ttyS0 quiet loglevel=2 panic=-1 reboot=t rdinit=/cordon-guest "
                            "initcall_blacklist=cmos_init cryptomgr.notests init_on_alloc=0";
    // An emulated microVM has no timer to calibrate its clock against, and hangs trying.
    if (counterKilohertz)
        arguments += " tsc=reliable tsc_early_khz=" + std::to_string(*counterKilohertz);
    if (!spec.agentDisk.empty())
        arguments += " cordon_agent=1";
    return arguments + " -- machine";
}

std::uint64_t mebibytesFor(std::uint64_t bytes)
{
    // QEMU's microvm is known to hang with exactly 2 GiB.
    const std::uint64_t mebibytes = bytes >> 20;
    return mebibytes == 2048 ? 2046 : mebibytes;
}

void addDisk(pugi::xml_node devices, const Path& file, const char* target,
             const std::string& serial)
{
    const bool writable = serial == "disk";
    const pugi::xml_node disk = add(devices, "disk", {{"type", "file"}, {"device", "disk"}});
    add(disk, "driver",
        {{"name", "qemu"}, {"type", "raw"}, {"discard", writable ? "unmap" : "ignore"}});
    add(disk, "source", {{"file", file}});
    add(disk, "target", {{"dev", target}, {"bus", "virtio"}});
    add(disk, "serial", {}, serial);
    add(disk, "address", {{"type", "virtio-mmio"}});
    if (!writable)
        add(disk, "readonly");
}

void addDevices(pugi::xml_node devices, const GuestSpec& spec)
{
    const MachineFiles files{spec};
    addDisk(devices, spec.image.root, "vda", "system");
    addDisk(devices, files.disk, "vdb", "disk");
    if (!spec.agentDisk.empty())
        addDisk(devices, spec.agentDisk, "vdc", "agent");

    add(add(devices, "controller", {{"type", "virtio-serial"}}), "address",
        {{"type", "virtio-mmio"}});
    const pugi::xml_node link = add(devices, "channel", {{"type", "unix"}});
    add(link, "source", {{"mode", "bind"}, {"path", files.link}});
    add(link, "target", {{"type", "virtio"}, {"name", "cordon.link"}});
    // A socket, because a guest could fill a file.
    add(add(devices, "serial", {{"type", "unix"}}), "source",
        {{"mode", "bind"}, {"path", files.console}});

    add(devices, "controller", {{"type", "usb"}, {"model", "none"}});
    add(devices, "memballoon", {{"model", "none"}});
}

} // namespace

MachineFiles::MachineFiles(const GuestSpec& spec)
    : disk{spec.folder / "disk.img"}, initrd{spec.folder / "initrd"},
      link{spec.socketFolder / "link.sock"}, console{spec.socketFolder / "console.sock"}
{
}

std::string microVmXml(const GuestSpec& spec, std::optional<std::uint64_t> emulatedCounterKilohertz)
{
    const bool emulated = emulatedCounterKilohertz.has_value();
    pugi::xml_document document;
    const pugi::xml_node domain =
        add(document.root(), "domain", {{"type", emulated ? "qemu" : "kvm"}});
    add(domain, "name", {}, spec.name);
    add(domain, "memory", {{"unit", "MiB"}}, std::to_string(mebibytesFor(spec.memoryBytes)));
    add(domain, "vcpu", {}, std::to_string(spec.cpus));

    const pugi::xml_node os = add(domain, "os");
    add(os, "type", {{"arch", "x86_64"}, {"machine", "microvm"}}, "hvm");
    add(os, "kernel", {}, spec.image.kernel);
    add(os, "initrd", {}, MachineFiles{spec}.initrd);
    add(os, "cmdline", {}, kernelArguments(spec, emulatedCounterKilohertz));

    add(add(domain, "features"), "acpi");
    const pugi::xml_node cpu =
        add(domain, "cpu", {{"mode", emulated ? "maximum" : "host-passthrough"}});
    // It tells programs to copy memory with an instruction that QEMU emulates byte by byte.
    if (emulated)
        add(cpu, "feature", {{"policy", "disable"}, {"name", "erms"}});
    for (const char* event : {"on_poweroff", "on_reboot", "on_crash"})
        add(domain, event, {}, "destroy");
    addDevices(add(domain, "devices"), spec);

    std::ostringstream text;
    document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

} // namespace cordon
