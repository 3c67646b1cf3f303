#include "app/daemon/Doctor.h"
#include "app/daemon/RestoreMode.h"
#include "app/daemon/StartTimes.h"
#include "engine/agents/AgentMethods.h"
#include "engine/agents/CacheJobs.h"
#include "engine/api/ApiServer.h"
#include "engine/approvals/Abandoned.h"
#include "engine/approvals/ApprovalMethods.h"
#include "engine/approvals/Approvals.h"
#include "engine/audit/AuditApi.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/AuditMethods.h"
#include "engine/audit/AuditStatus.h"
#include "engine/audit/UsageTotals.h"
#include "engine/backup/Backup.h"
#include "engine/base/Json.h"
#include "engine/base/Version.h"
#include "engine/catalog/ImageMethods.h"
#include "engine/catalog/Recipes.h"
#include "engine/config/LayerMethods.h"
#include "engine/config/RuleUse.h"
#include "engine/config/SettingsMethods.h"
#include "engine/disks/DiskMethods.h"
#include "engine/export/ExportMethod.h"
#include "engine/fleet/FleetMethods.h"
#include "engine/forward/Forwarding.h"
#include "engine/network/Egress.h"
#include "engine/network/PolicyMethods.h"
#include "engine/notary/ProofMethods.h"
#include "engine/notary/ReceiptMethod.h"
#include "engine/notary/Stamper.h"
#include "engine/policy/RuleStore.h"
#include "engine/redact/Redaction.h"
#include "engine/replay/ReplayMethod.h"
#include "engine/retention/Retention.h"
#include "engine/sandbox/Access.h"
#include "engine/sandbox/EnvMethods.h"
#include "engine/sandbox/HandMethod.h"
#include "engine/sandbox/LogOutage.h"
#include "engine/sandbox/MountMethods.h"
#include "engine/sandbox/PortMethods.h"
#include "engine/sandbox/SandboxMethods.h"
#include "engine/sandbox/Sandboxes.h"
#include "engine/sandbox/SecretMethods.h"
#include "engine/secrets/SecretStore.h"
#include "engine/settings/Settings.h"
#include "engine/summary/HostsMethod.h"
#include "engine/telemetry/Telemetry.h"
#include "engine/toolchain/ToolchainMethods.h"
#include "engine/undo/UndoMethods.h"
#include "engine/webhook/Webhooks.h"

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>

namespace cordon {
namespace {

Internet internetWith(SecretStore& secrets)
{
    return {
        .proxyPassword = [&secrets](const std::string& name, const Internet::WithPassword& use) {
            secrets.value(name, [use](const SecretValue& value, const Error* failure) {
                use(value.reveal(), failure != nullptr ? failure->what() : "");
            });
        }};
}

Webhooks::Surroundings surroundingsOf(const Sandboxes& sandboxes, Egress& egress)
{
    const auto clients = [&sandboxes] {
        std::vector<Webhooks::Client> alive;
        for (const Sandbox* sandbox : sandboxes.listed()) {
            if (const SandboxRecord& record = sandbox->record();
                record.state != SandboxState::Stopped)
                alive.push_back({record.subject(), record.policy});
        }
        return alive;
    };
    return {clients, [&egress](std::uint16_t port) { return egress.reserve(port); }};
}

std::set<std::string> idsOfRunning(const Sandboxes& sandboxes)
{
    std::set<std::string> ids;
    for (const Sandbox* sandbox : sandboxes.listed()) {
        if (sandbox->record().state != SandboxState::Stopped)
            ids.insert(sandbox->record().id);
    }
    return ids;
}

std::vector<std::string> namesOn(const Sandboxes& sandboxes, const std::string& host)
{
    std::vector<std::string> names;
    for (const Sandbox* sandbox : sandboxes.listed()) {
        if (sandbox->record().placement.host == host)
            names.push_back(sandbox->record().spec.name);
    }
    return names;
}

Fd claimAndAnnounce(const Paths& paths)
{
    Fd claim = claimState(paths);
    // For systemd's user unit.
    writeFile(makePrivateFolder(paths.runtime) / "engine.pid", std::to_string(getpid()) + '\n');
    return claim;
}

/// The engine's parts, in the order in which they need each other.
class Daemon {
public:
    explicit Daemon(const Paths& paths) : m_paths{paths}
    {
        addEngineMethods();
        addSandboxMethods(m_api, m_sandboxes);
        addAccessMethod(m_api, m_sandboxes);
        addMountMethods(m_api, m_sandboxes);
        addPortMethods(m_api, m_sandboxes);
        addHandMethod(m_api, m_sandboxes);
        addEnvMethods(m_api, m_sandboxes);
        addToolchainMethods(m_api, m_worker, m_paths, m_audit);
        addSecretMethods(m_api, m_sandboxes);
        addApprovalMethods(m_api, m_approvals);
        addAuditMethods(m_auditApi, m_auditStatus);
        addProofMethods(m_auditApi, m_worker, m_stamper);
        addReceiptMethod(m_auditApi);
        addBackupMethod(m_auditApi);
        addExportMethod(m_auditApi);
        addReplayMethod(m_auditApi);
        addHostsMethod(m_auditApi);
        addLayerMethods(m_api, m_worker, m_paths, m_rules, m_ruleUse, m_audit);
        addSettingsMethods(m_api, m_settings, m_audit);
        addUsageMethods(m_api, m_worker, m_audit);
        addUndoMethods(m_api, m_worker, m_paths, m_audit,
                       [this](const std::string& id, bool mayBePaused) {
                           Sandbox* sandbox = m_sandboxes.withId(id);
                           return sandbox != nullptr ? sandbox->holdStill(mayBePaused) : nullptr;
                       });
        addMachineMethods();
        addPolicyMethods(m_api, m_worker, m_paths, m_rules, m_audit,
                         [this](const std::string& name) {
                             const SandboxRecord& record = m_sandboxes.find(name).record();
                             return SandboxPolicy{record.id, record.projectKey, record.policy,
                                                  record.spec.workspace};
                         });
        for (const int number : {SIGTERM, SIGINT})
            m_loop.onSignal(number, [this] { m_loop.stop(); });
        addFloodSettings(m_settings, m_sandboxes.services().flood);
        followSettings();
        expireAbandonedRequests(m_audit);
        log("engine.start");
    }

    void run()
    {
        for (bool stopped = false; !stopped;) {
            try {
                m_loop.run();
                stopped = true;
            } catch (const std::exception& error) {
                // What failed has refused; the other sandboxes must not pay for it.
                spdlog::error("{}", error.what());
            }
        }
        log("engine.stop");
    }

private:
    void log(const std::string& action)
    {
        m_audit.append({.action = action,
                        .resourceType = "engine",
                        .resourceName = "cordond " + version(),
                        .inputParams = dumpJson({{"pid", getpid()}})});
    }

    /// After every part has added its key.
    void followSettings()
    {
        m_api.add("audit.reload", Role::Operator, [this](const Call& call) {
            m_settings.refresh();
            call.reply({{"file", m_settings.file().string()}});
        });
        m_api.precede("sandbox.create", [this] { m_settings.refresh(); });
        m_settings.refresh();
    }

    void addMachineMethods()
    {
        const CacheJobs jobs{m_api, m_loop, m_starter, m_audit};
        addAgentMethods(m_api, jobs, m_worker, m_paths);
        addImageMethods(m_api, jobs, m_worker, m_paths);
        m_api.add("engine.bench", Role::Operator, [jobs, paths = m_paths](const Call& call) {
            jobs.run(call,
                     {.source = Source::User, .action = "engine.bench", .resourceType = "engine"},
                     nullptr,
                     [paths, rounds = call.params().value("rounds", 5)](const Progress& progress) {
                         return measureStartTimes(paths, rounds, progress);
                     });
        });
        addSnapshotMethods(m_api, m_sandboxes);
        addPruneMethod(m_api, m_sandboxes);
        addFleetMethods(m_api, m_fleet, m_audit,
                        [this](const std::string& host) { return namesOn(m_sandboxes, host); });
        addSettingsMethods(m_api, m_machineSettings, m_audit, "machines");
        // A fault in the file stops what would follow it, and not the engine.
        for (const char* method : {"sandbox.create", "sandbox.start", "sandbox.fork",
                                   "snapshot.restore", "pool.status", "host.list"})
            m_api.precede(method, [this] { m_machineSettings.refresh(); });
    }

    void addEngineMethods()
    {
        m_api.add("engine.status", Role::Observer, [this](const Call& call) {
            call.reply({{"version", version()},
                        {"pid", getpid()},
                        {"started_at", formatTime(m_startedAt)},
                        {"socket", m_paths.apiSocket().string()},
                        {"sandboxes", m_sandboxes.listed().size()},
                        {"approvals", m_approvals.pending().size()},
                        {"audit", describeWritable(m_audit)},
                        {"window", m_api.hasWindow()},
                        {"isolation_level", m_fleet.local().noKvm ? "emulated" : "hardware"}});
        });
        m_api.add("engine.stop", Role::Operator, [this](const Call& call) {
            const auto isUp = [](const Sandbox* sandbox) { return sandbox->record().isUp(); };
            call.reply({{"sandboxes", std::ranges::count_if(m_sandboxes.listed(), isUp)}});
            m_loop.stop();
        });
        m_api.add("engine.doctor", Role::Observer, [this](const Call& call) {
            examine(call, m_worker, m_paths, m_fleet, m_machineSettings, m_audit.failure());
        });
    }

    Paths m_paths;
    TimePoint m_startedAt = systemNow();
    Fd m_claim = claimAndAnnounce(m_paths);
    Loop m_loop;
    Settings m_machineSettings{m_paths, "engine.toml"};
    Fleet m_fleet{m_loop, m_paths, m_machineSettings};
    Settings m_settings{m_paths};
    AuditStatus m_auditStatus;
    AuditLog m_audit{m_loop, m_paths};
    RuleStore m_rules{m_paths};
    SecretStore m_secrets{m_loop, m_paths};
    Redaction m_redaction{m_audit, m_secrets, m_settings, m_auditStatus};
    Forwarding m_forwarding{m_loop, m_audit, m_secrets, m_settings, m_auditStatus};
    Worker m_starter{m_loop, 4};
    Worker m_worker{m_loop, 4};
    RuleUse m_ruleUse{m_loop, m_worker, m_audit, m_paths};
    ApiServer m_api{m_loop, m_paths.apiSocket()};
    AuditApi m_auditApi{m_loop, m_api, m_audit};
    Stamper m_stamper{m_loop, m_worker, m_audit, m_settings, m_auditStatus};
    Approvals m_approvals{m_loop, m_audit, m_paths};
    Egress m_egress{m_loop, m_audit, m_approvals, m_rules, m_paths, internetWith(m_secrets)};
    Sandboxes m_sandboxes{{m_loop, m_starter, m_worker, m_paths, m_audit, m_approvals, m_egress,
                           m_rules, m_secrets, m_fleet},
                          m_api};
    Recipes m_recipes{m_sandboxes};
    Retention m_retention{m_loop, m_auditApi, m_settings, m_auditStatus,
                          [this] { return idsOfRunning(m_sandboxes); }};
    Webhooks m_webhooks{m_loop, m_audit, m_approvals, m_secrets,
                        surroundingsOf(m_sandboxes, m_egress)};
    Telemetry m_telemetry{m_sandboxes, m_webhooks, m_forwarding, m_api, m_settings, m_auditStatus};
};

} // namespace
} // namespace cordon

int main(int argc, char** argv)
{
    if (argc == 3 && std::string_view{argv[1]} == "--verify-log")
        return cordon::printVerdictOnLog(argv[2]);
    if (argc == 3 && std::string_view{argv[1]} == "--restore")
        return cordon::runRestore(argv[2]);
    if (argc > 1) {
        std::cerr << "cordond " << cordon::version()
                  << ", Cordon's engine, takes no arguments. Any cordon command starts it.\n";
        return 2;
    }
    // Wardens inherit this, and hold a descriptor for each file that their guest has open.
    rlimit openFiles{};
    getrlimit(RLIMIT_NOFILE, &openFiles);
    openFiles.rlim_cur = std::min<rlim_t>(openFiles.rlim_max, 1 << 17);
    setrlimit(RLIMIT_NOFILE, &openFiles);
    // Or root's engine.log would gain a line for each guest, which libvirt calls tainted.
    setenv("LIBVIRT_LOG_FILTERS", "4:qemu.qemu_domain", 0);

    spdlog::flush_on(spdlog::level::info);
    try {
        cordon::Daemon{cordon::Paths::fromEnvironment()}.run();
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        _exit(1);
    }
    // libvirt's threads are still running, so static objects must not be destroyed under them.
    _exit(0);
}
