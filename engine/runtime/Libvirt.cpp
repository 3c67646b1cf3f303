#include "engine/runtime/Libvirt.h"

#include "engine/base/Text.h"
#include "engine/runtime/DomainXml.h"
#include "engine/runtime/StreamPump.h"

#include <pwd.h>

#include <array>
#include <future>
#include <thread>

namespace cordon {
namespace {

// Left to itself, the embedded driver would want the system's log daemon and cgroups, and would
// give the user's files to another account.
constexpr std::string_view embeddedSettings = R"(stdio_handler = "file"
user = "+0"
group = "+0"
dynamic_ownership = 0
remember_owner = 0
security_driver = "none"
namespaces = [ ]
cgroup_controllers = [ ]
)";

using virt::Domain;
using virt::fail;

Domain find(virConnect* connection, const std::string& name)
{
    Domain domain{virDomainLookupByName(connection, name.c_str())};
    if (!domain && virGetLastErrorCode() != VIR_ERR_NO_DOMAIN)
        fail("look for the machine");
    return domain;
}

/// The embedded driver talks to QEMU from this loop, for the rest of the process's life.
void startEventLoop()
{
    virSetErrorFunc(nullptr, [](void*, virError*) {});
    if (virInitialize() < 0 || virEventRegisterDefaultImpl() < 0)
        fail("start libvirt");
    std::thread{[] {
        while (virEventRunDefaultImpl() == 0) {
        }
    }}.detach();
}

/// ssh waits minutes for a host that does not answer, and nothing interrupts it.
std::shared_ptr<virConnect> openConnection(const std::string& uri)
{
    constexpr std::chrono::seconds patience{20};
    // A host that is silent for this long, three times over, is given up.
    constexpr int keepAliveSeconds = 3;
    const std::string action = "connect to libvirt at " + printable(uri.substr(0, uri.find('?')));
    const auto open = [uri, action] {
        virConnect* opened = virConnectOpen(uri.c_str());
        if (opened == nullptr)
            fail(action);
        return std::shared_ptr<virConnect>{opened, virConnectClose};
    };
    if (uri.find(":///") != std::string::npos)
        return open();
    std::packaged_task<std::shared_ptr<virConnect>()> task{open};
    auto result = task.get_future();
    std::thread{std::move(task)}.detach();
    if (result.wait_for(patience) != std::future_status::ready)
        throw Error{ErrorCode::Timeout, "cannot " + action + ": it does not answer"};
    auto connection = result.get();
    virConnectSetKeepAlive(connection.get(), keepAliveSeconds, 3);
    return connection;
}

std::string versionText(unsigned long version)
{
    return std::to_string(version / 1'000'000) + '.' + std::to_string(version / 1000 % 1000) + '.'
           + std::to_string(version % 1000);
}

} // namespace

std::string Libvirt::uriForThisUser(const Path& embeddedRoot, const Path& cache)
{
    if (geteuid() != 0)
        return "qemu:///session";
    writeFile(makePrivateFolder(makePrivateFolder(embeddedRoot) / "etc") / "qemu.conf",
              embeddedSettings);
    std::error_code readOnly;
    std::filesystem::create_directories(cache, readOnly);
    if (!readOnly)
        std::filesystem::create_directory_symlink(cache, embeddedRoot / "cache", readOnly);
    std::string uri = "qemu:///embed?root=";
    for (const char letter : embeddedRoot.native())
        uri += letter == '/' || std::isalnum(letter) != 0 ? std::string{letter}
                                                          : '%' + toHex({&letter, 1});
    return uri;
}

std::shared_ptr<virConnect> Libvirt::connection()
{
    static std::once_flag started;
    std::call_once(started, startEventLoop);
    const std::lock_guard lock{m_mutex};
    if (!m_connection || virConnectIsAlive(m_connection.get()) != 1) {
        // Debian's driver looks this account up before it reads its settings, and after failing
        // once it never starts in this process.
        if (m_uri.starts_with("qemu:///embed") && getpwnam("libvirt-qemu") == nullptr) {
            throw Error{ErrorCode::Hypervisor, "for root, libvirt needs an account of its own; run "
                                               "`useradd --system --user-group libvirt-qemu`"};
        }
        m_connection = openConnection(m_uri);
    }
    return m_connection;
}

std::string Libvirt::versions()
{
    const auto opened = connection();
    unsigned long library = 0;
    unsigned long hypervisor = 0;
    if (virConnectGetLibVersion(opened.get(), &library) < 0
        || virConnectGetVersion(opened.get(), &hypervisor) < 0)
        fail("find QEMU");
    return "libvirt " + versionText(library) + ", QEMU " + versionText(hypervisor);
}

void Libvirt::create(const std::string& xml, bool paused)
{
    const auto opened = connection();
    if (!Domain{virDomainCreateXML(opened.get(), xml.c_str(),
                                   paused ? VIR_DOMAIN_START_PAUSED : VIR_DOMAIN_NONE)})
        fail("create the machine");
}

void Libvirt::setPaused(const std::string& name, bool paused)
{
    const auto opened = connection();
    const Domain domain = find(opened.get(), name);
    if (!domain || (paused ? virDomainSuspend(domain.get()) : virDomainResume(domain.get())) < 0)
        fail(paused ? "pause the machine" : "resume the machine");
}

Footprint Libvirt::measure(const std::string& name)
{
    const auto opened = connection();
    const Domain domain = find(opened.get(), name);
    virDomainInfo info{};
    std::array<virDomainMemoryStatStruct, VIR_DOMAIN_MEMORY_STAT_NR> memory{};
    if (domain && virDomainGetInfo(domain.get(), &info) == 0
        && virDomainMemoryStats(domain.get(), memory.data(), memory.size(), 0) > 0) {
        for (const auto& [tag, kibibytes] : memory) {
            if (tag == VIR_DOMAIN_MEMORY_STAT_RSS)
                return {static_cast<double>(info.cpuTime) / 1e9, kibibytes << 10};
        }
    }
    fail("measure the machine");
}

void Libvirt::destroy(const std::string& name)
{
    const auto opened = connection();
    const Domain domain = find(opened.get(), name);
    if (!domain || virDomainDestroy(domain.get()) == 0)
        return;
    // It may have powered itself off meanwhile.
    if (virGetLastErrorCode() != VIR_ERR_NO_DOMAIN
        && virGetLastErrorCode() != VIR_ERR_OPERATION_INVALID)
        fail("destroy the machine");
}

Fd Libvirt::openLink(const std::string& name, Carrier carrier)
{
    const auto opened = connection();
    const Domain domain = find(opened.get(), name);
    if (!domain || virDomainIsActive(domain.get()) == 0)
        return {};
    virt::Stream stream{virStreamNew(opened.get(), VIR_STREAM_NONBLOCK)};
    if (!stream
        || (carrier == Carrier::Console
                ? virDomainOpenConsole(domain.get(), nullptr, stream.get(),
                                       VIR_DOMAIN_CONSOLE_FORCE)
                : virDomainOpenChannel(domain.get(), linkPortName, stream.get(),
                                       VIR_DOMAIN_CHANNEL_FORCE))
               < 0)
        fail("open the machine's link");
    return pumpStream(opened, std::move(stream));
}

bool Libvirt::exists(const std::string& name)
{
    const auto opened = connection();
    return find(opened.get(), name) != nullptr;
}

} // namespace cordon
