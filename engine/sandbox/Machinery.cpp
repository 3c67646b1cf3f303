#include "engine/sandbox/Machinery.h"

#include "engine/base/Error.h"
#include "engine/base/MemoryFile.h"
#include "engine/base/Sockets.h"
#include "engine/home/OwnSettings.h"
#include "engine/image/Shelf.h"
#include "engine/policy/RemoteRecord.h"
#include "engine/sandbox/GuestImage.h"
#include "engine/undo/Fingerprints.h"
#include "engine/undo/Review.h"
#include "engine/warden/WriteBudget.h"

#include <atomic>
#include <csignal>

namespace cordon {
namespace {

/// Gives each share the folders in which its gate keeps what is not the host's, and what undo
/// needs.
Plan withOwnFolders(Plan plan, const Paths& paths, const SandboxRecord& record,
                    const OwnSettings* own)
{
    if (record.runs == 1)
        requireNothingPending(paths, record.subject());
    beginUndoRecord(paths, record.subject(), record.spec.workspace);
    if (const std::uint64_t bytes = record.policy->limits.writeBytes; bytes > 0) {
        plan.budgetFile = SandboxPlaces{paths, record.id}.writeBudget;
        createWriteBudget(plan.budgetFile, bytes);
    }
    // Before a worktree's git folder is noted, or its remotes would seem to be the guest's.
    if (!record.policy->files.readOnly && !record.spec.review)
        noteWriter(paths, record.id, record.spec.workspace);
    std::size_t others = 0;
    for (Share& share : plan.shares) {
        const bool isWorkspace = share.guest[0] == plan.folder;
        if (!share.homeOf.empty()) {
            // What an earlier start left in its copy of the home was never approved.
            const Path copy = SandboxPlaces{paths, record.id}.folder / "shares" / "home";
            removeTree(copy);
            share.scratch = makePrivateFolder(copy);
            if (own != nullptr)
                storeOwnSettings(*own, copy);
        }
        if (!share.homeOf.empty() || share.isCache || (!share.writable && !isWorkspace))
            continue;
        const std::size_t number = isWorkspace ? 0 : ++others;
        share.scratch = makePrivateFolder(SandboxPlaces{paths, record.id}.folder / "shares"
                                          / std::to_string(number));
        placeChanges(paths, record, number, share);
    }
    return plan;
}

void eraseFolder(const SandboxPlaces& places, Runtime& runtime, const GuestRef& guest)
{
    runtime.eraseDisk(guest);
    unpinBuild(places.systemImage);
    // The record goes last, so that an interrupted removal is taken up again.
    for (const char* disk : {diskFolderName, diskFileName, "shares"})
        removeTree(places.folder / disk);
    removeTree(places.snapshots);
    removeTree(places.folder);
}

/// At an end, because a start should not wait for it, and at most once a minute.
void pruneUndoData(const Paths& paths, const SandboxRecord& record)
{
    static std::atomic<TimePoint> last;
    if (record.runs == 0 || std::chrono::abs(systemNow() - last.load()) < std::chrono::minutes{1})
        return;
    last = systemNow();
    pruneUndoRecords(paths, record.id, record.policy->limits.undoAge);
}

} // namespace

SandboxPlaces::SandboxPlaces(const Paths& paths, const std::string& id)
    : folder{all(paths) / id}, record{folder / "sandbox.json"}, sockets{paths.socketFolder() / id},
      wardenSocket{sockets / "warden.sock"}, writeBudget{sockets / "write-budget"},
      image{folder / "image"}, agent{folder / "agent"}, systemImage{folder / "system-image"},
      snapshots{folder / "snapshots"}
{
}

GuestRef guestOf(const Paths& paths, const SandboxRecord& record)
{
    return {record.pooledGuest.empty() ? guestNameFor(record.id) : record.pooledGuest,
            record.guestProcesses, SandboxPlaces::all(paths) / record.id};
}

void placeChanges(const Paths& paths, const SandboxRecord& record, std::size_t number, Share& share)
{
    const Path journal = undoFolder(paths, record.id, number, share.host);
    if (record.spec.review)
        share.mirror =
            beginReview(paths, record.id, number, {share.locked, share.hidden, share.hooksPath});
    else
        share.journal = journal;
    if (share.writable && !record.spec.review)
        noteWriter(paths, record.id, share.host);
}

ProcessId startConfined(const Plan& plan, std::vector<std::string> words, const Path& socket,
                        std::map<int, int> descriptors)
{
    const Fd planFile = memoryFile(encodePlan(plan));
    const Fd listener = listenUnix(socket);
    words.insert(words.begin(), siblingProgram("cordon-warden"));
    descriptors.insert({{STDERR_FILENO, STDERR_FILENO},
                        {PlanFd, planFile.get()},
                        {DaemonListenerFd, listener.get()}});
    return Process{{.arguments = std::move(words),
                    .environment = std::vector<std::string>{},
                    .descriptors = std::move(descriptors),
                    .detached = true}}
        .id();
}

void launch(const Paths& paths, Runtime& runtime, const SandboxRecord& record, Plan plan,
            const OwnSettings* own, const Progress& progress, Launched& launched)
{
    const SandboxPlaces places{paths, record.id};
    launched.image = takeImage(paths, record, progress);
    if (launched.image.rebuilt) {
        launched.setUp.push_back({.action = "image.build",
                                  .resourceType = "image",
                                  .resourceName = launched.image.name,
                                  .output = launched.image.id});
    }
    addImageVariables(plan.environment, launched.image, record.spec);
    plan.line = runtime.linksByLine();
    plan.expiresAtMs = record.expiresAt().time_since_epoch().count();
    GuestSpec spec{.name = guestNameFor(record.id),
                   .folder = places.folder,
                   .socketFolder = makePrivateFolder(places.sockets),
                   .image = launched.image,
                   .memoryBytes = plan.memoryBytes,
                   .cpus = plan.cpus,
                   .diskBytes = record.policy->limits.diskBytes,
                   .mayBePooled = record.spec.mayBePooled};
    const std::string& name = record.spec.agent;
    if (const auto profile = name.empty() ? AgentProfile{} : agentProfile(paths, name);
        profile.package) {
        const AgentInstall agent = ensureAgent(paths, profile, progress);
        spec.agentDisk = agent.disk;
        pinBuild(agent.disk.parent_path(), places.agent);
        if (agent.installed) {
            launched.setUp.push_back({.action = "agent.install",
                                      .resourceType = "agent",
                                      .resourceName = name,
                                      .output = agent.version});
        }
    }
    const Plan placed = withOwnFolders(plan, paths, record, own);
    std::ranges::move(fingerprint(paths, record, false), std::back_inserter(launched.setUp));
    const StartedGuest guest = runtime.start(spec, progress);
    launched.pooledGuest = guest.fromPool ? guest.ref.name : "";
    launched.guestProcesses = guest.ref.processes;
    // The name is for people who list processes.
    launched.warden =
        startConfined(placed, {plan.hostname}, places.wardenSocket,
                      {{GuestLinkFd, guest.link.get()}, {ConsoleFd, guest.console.get()}});
}

std::vector<Event> fingerprint(const Paths& paths, const SandboxRecord& record, bool atEnd)
{
    if (atEnd)
        forgetWriter(paths, record.id);
    return recordProtectedFiles(paths, record.subject(), record.spec.workspace,
                                record.policy->files.locked, atEnd);
}

void dismantle(const Paths& paths, Runtime& runtime, const SandboxRecord& record, bool erase)
{
    const SandboxPlaces places{paths, record.id};
    if (const auto warden = record.warden ? Process::find(*record.warden) : std::nullopt)
        warden->kill();
    forgetWriter(paths, record.id);
    // A frozen container cannot leave by itself.
    for (const ProcessId& id : record.guestProcesses) {
        if (const auto process = record.isolation ? Process::find(id) : std::nullopt)
            process->signal(SIGKILL);
    }
    const GuestRef guest = guestOf(paths, record);
    // A guest on another host outlives a restart of this one.
    if (record.runs > 0 && (exists(places.sockets) || !record.placement.host.empty()))
        runtime.destroy(guest);
    removeTree(places.sockets);
    unpinBuild(places.agent);
    // Any other could not be made again for its next start.
    if (erase || isBuiltIn(record.image))
        unpinBuild(places.image);
    if (erase)
        eraseFolder(places, runtime, guest);
    pruneUndoData(paths, record);
}

} // namespace cordon
