#include "app/daemon/Doctor.h"

#include "engine/base/Error.h"
#include "engine/base/Json.h"
#include "engine/fleet/Fleet.h"
#include "engine/rpc/Peer.h"
#include "engine/settings/Settings.h"

namespace cordon {
namespace {

struct Finding {
    std::string status;
    std::string detail;
    std::string remedy;
};

Finding checkKvm(const LocalHost& host)
{
    const auto& noKvm = host.noKvm;
    if (!noKvm)
        return {"ok", "microVMs run on KVM"};
    return {"warning",
            noKvm->reason
                + ", so microVMs are emulated: slower, and no security boundary in QEMU's eyes",
            noKvm->remedy};
}

Finding checkLibvirt(Libvirt& libvirt)
{
    static_cast<void>(requireProgram("qemu-system-x86_64", "qemu-system-x86"));
    static_cast<void>(requireProgram("mke2fs", "e2fsprogs"));
    const std::string& uri = libvirt.uri();
    return {"ok", libvirt.versions() + ", on " + uri.substr(0, uri.find('?'))};
}

Finding checkImage(const Paths& paths)
{
    const auto image = findImage(paths);
    if (!image)
        throw Error{ErrorCode::NotFound, "no guest image has been built"};
    const std::string detail =
        "Linux " + image->kernelRelease + ", built " + formatTime(image->builtAt).substr(0, 10);
    if (image->outdated)
        return {"warning", detail + " from an earlier recipe", "run `cordon image build`"};
    if (image->isOld())
        return {"warning", detail + ", more than a week ago", "run `" + image->renewal() + '`'};
    return {"ok", detail};
}

Finding checkConfinement()
{
    runChecked("confine a warden",
               {.arguments = {siblingProgram("cordon-warden"), "--check-confinement"}});
    return {"ok", "wardens run under Landlock and seccomp"};
}

Finding checkContainers()
{
    Container::check();
    runChecked("make a user namespace",
               {.arguments = {requireProgram("bwrap", "bubblewrap"), "--unshare-all",
                              "--unshare-user", "--ro-bind", "/", "/", "true"}});
    return {"ok", "the container tier can run"};
}

Finding describeLimits()
{
    return {"ok", "machines are held to every limit; a container's disk is not limited, and its "
                  "memory is checked four times a second"};
}

Finding checkLog(const std::string& problem)
{
    if (problem.empty())
        return {"ok", "the audit log can be written"};
    return {"failed", "the audit log cannot be written: " + problem,
            "make room on its disk, or mend it; what waits then goes on by itself"};
}

Finding checkCloudHypervisor(LocalHost& host, bool isChosen)
{
    const std::string label = "not run: the cloud-hypervisor back end is untested on real hardware";
    if (!isChosen)
        return {"ok", label + ", and is not in use"};
    if (host.noKvm)
        throw Error{ErrorCode::Unsupported, label + ", and needs KVM"};
    std::ignore = host.cloudHypervisor.connection();
    return {"warning", label + "; libvirt's ch driver answers"};
}

Finding checkHost(const Fleet::Survey& survey)
{
    const std::string& name = survey.host->entry.name;
    if (!survey.problem.empty())
        return {"warning", name + ": " + survey.problem,
                "mend it, or run `cordon host rm " + name + '`'};
    if (survey.facts.emulatedKilohertz)
        return {"warning", name + ": " + survey.facts.versions + ", without KVM"};
    return {"ok", name + ": " + survey.facts.versions};
}

/// What the loop's thread has found out.
struct Known {
    std::string logProblem;
    std::string settingsProblem;
    std::string backend;
    std::vector<Fleet::Survey> hosts;
};

Json runChecks(const Paths& paths, LocalHost& host, const Known& known)
{
    Json checks = Json::array();
    // A check that throws has the given status and remedy.
    const auto run = [&](const char* name, const std::function<Finding()>& check,
                         Finding otherwise) {
        try {
            otherwise = check();
        } catch (const std::exception& error) {
            otherwise.detail = error.what();
        }
        checks.push_back({{"name", name},
                          {"status", otherwise.status},
                          {"detail", otherwise.detail},
                          {"remedy", otherwise.remedy.empty() ? Json{} : Json(otherwise.remedy)}});
    };
    run("kvm", [&] { return checkKvm(host); }, {});
    run("libvirt", [&] { return checkLibvirt(host.qemu); },
        {"failed", "",
         "install the packages libvirt-daemon, libvirt-daemon-driver-qemu and qemu-system-x86"});
    run("image", [&] { return checkImage(paths); }, {"failed", "", "run `cordon image build`"});
    run("confinement", checkConfinement,
        {"failed", "", "boot Linux 5.19 or later, with landlock in the kernel's lsm= list"});
    run("container", checkContainers,
        {"warning", "",
         "for --tier container alone: install bubblewrap, allow user namespaces, and let this user "
         "open /dev/fuse and /dev/net/tun"});
    run("limits", describeLimits, {});
    run("back end", [&] { return checkCloudHypervisor(host, known.backend == "cloud-hypervisor"); },
        {"failed", "",
         "install it with libvirt's ch driver, or take `backend` out of engine.toml"});
    for (const Fleet::Survey& survey : known.hosts)
        run("host", [&] { return checkHost(survey); }, {});
    if (!known.settingsProblem.empty())
        run("settings",
            [&] { return Finding{"failed", known.settingsProblem, "correct the file"}; }, {});
    run("audit", [&] { return checkLog(known.logProblem); }, {});
    return {{"checks", checks}};
}

} // namespace

void examine(const Call& call, Worker& worker, const Paths& paths, Fleet& fleet, Settings& settings,
             const std::string& logProblem)
{
    Known known{logProblem};
    try {
        settings.refresh();
    } catch (const Error& problem) {
        known.settingsProblem = problem.what();
    }
    known.backend = fleet.backend();
    Fleet::survey(fleet.hosts().all(), [=, &worker, &host = fleet.local()](
                                           const std::vector<Fleet::Survey>& hosts) mutable {
        known.hosts = hosts;
        call.replyFrom(worker, [=, &host] { return runChecks(paths, host, known); });
    });
}

} // namespace cordon
