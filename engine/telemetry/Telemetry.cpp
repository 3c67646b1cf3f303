#include "engine/telemetry/Telemetry.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/AuditStatus.h"
#include "engine/forward/Forwarding.h"
#include "engine/network/Egress.h"
#include "engine/sandbox/Sandboxes.h"
#include "engine/webhook/Webhooks.h"

namespace cordon {
namespace {

/// A hypervisor that hangs must not hide the other metrics.
constexpr std::chrono::seconds measuringTime{3};

/// With each value as audit.toml spells it.
Json describeRule(const AlertRule& rule)
{
    const auto limit = std::chrono::round<Duration>(std::chrono::duration<double>{rule.above});
    return {
        {"name", rule.name},
        {"above", rule.concernsEngine() ? Json(formatDuration(limit))
                                        : Json(static_cast<std::int64_t>(rule.above))},
        {"window", rule.kind == AlertKind::AuditLag ? Json{} : Json(formatDuration(rule.window))},
        {"enabled", rule.enabled},
        {"isolate", rule.concernsEngine() ? Json{} : Json(rule.isolate)},
        {"webhook", rule.webhook}};
}

} // namespace

Telemetry::Telemetry(Sandboxes& sandboxes, Webhooks& webhooks, const Forwarding& forwarding,
                     ApiServer& api, Settings& settings, AuditStatus& status)
    : m_sandboxes{sandboxes}, m_webhooks{webhooks}, m_forwarding{forwarding}, m_api{api},
      m_metrics{sandboxes.services().audit},
      m_alerts{sandboxes.services().loop,
               sandboxes.services().audit,
               {[this](const std::string& id) { return subjectOf(id); },
                [this](const Alert& alert) { return isolate(alert); },
                [this](const Alert& alert) { announce(alert); }}},
      m_endpoint{sandboxes.services().loop,
                 sandboxes.services().audit,
                 settings,
                 {[this](MetricsEndpoint::WithMetrics use) { gather(std::move(use)); },
                  [&egress = sandboxes.services().egress](std::uint16_t port) {
                      return egress.reserve(port);
                  }}},
      m_patience{sandboxes.services().loop}
{
    settings.add("alert", [this](const Field* tables) -> Settings::Apply {
        return [this, rules = readAlertRules(tables)] {
            m_alerts.setRules(rules);
            m_levels.setRules(rules);
        };
    });
    settings.add("levels", [this](const Field* table) -> Settings::Apply {
        return [this, targets = LevelTargets::read(table)] { m_levels.setTargets(targets); };
    });
    sandboxes.services().audit.onEvent(m_lifetime.guard([this](const Logged& event) {
        const Reading reading = readingOf(event);
        m_metrics.take(event, reading);
        m_alerts.take(event, reading);
        m_levels.take(event, reading, m_sandboxes.services().audit.now());
        if (event.leaf.action == "sandbox.create")
            m_endpoint.open();
    }));
    sandboxes.services().approvals.onChanged(
        m_lifetime.guard([this](const PendingApproval& approval, bool) {
            if (approval.outcome) {
                const TimePoint now = m_sandboxes.services().audit.now();
                m_metrics.take(approval);
                m_levels.takeApprovalWait(now - approval.createdAt, now);
            }
            m_alerts.take(approval);
        }));
    addMethods(status);
}

void Telemetry::addMethods(AuditStatus& status)
{
    m_api.add("metrics.get", Role::Observer, [this](const Call& call) {
        const auto names = call.params().value("names", std::vector<std::string>{});
        gather([call, names](const Exposition& metrics) {
            if (names.empty())
                return call.reply({{"text", metrics.text()}, {"samples", metrics.samples()}});
            Json chosen = Json::array();
            for (const Json& sample : metrics.samples()) {
                if (std::ranges::count(names, sample["name"].get<std::string>()) > 0)
                    chosen.push_back(sample);
            }
            call.reply({{"samples", chosen}});
        });
    });
    m_api.add("alert.list", Role::Observer, [this](const Call& call) {
        Json alerts = Json::array();
        for (const Alert& alert : m_alerts.raised())
            alerts.push_back(alert.describe());
        Json rules = Json::array();
        for (const AlertRule& rule : m_alerts.rules())
            rules.push_back(describeRule(rule));
        call.reply({{"alerts", alerts}, {"rules", rules}});
    });
    m_api.add("levels.get", Role::Observer, [this](const Call& call) {
        const AuditLog& log = m_sandboxes.services().audit;
        call.reply({{"levels", m_levels.describe(log.now(), log.lag())}});
    });
    status.add("metrics", [this]() -> AuditStatus::Part {
        m_endpoint.open();
        const std::string url = m_endpoint.url();
        const std::string& failure = m_endpoint.failure();
        if (url.empty())
            return {};
        return {{{"url", url}, {"failure", failure.empty() ? Json{} : Json(failure)}},
                {failure.empty() ? "Metrics: at " + url + ", for every user of this machine"
                                 : "Metrics: " + failure}};
    });
    status.add("alerts", [this] {
        AuditStatus::Part part{Json::array()};
        for (const Alert& alert : m_alerts.raised()) {
            part.facts.push_back(alert.describe());
            part.lines.push_back("Alert: " + alert.message);
        }
        return part;
    });
}

void Telemetry::gather(MetricsEndpoint::WithMetrics use)
{
    m_readers.push_back(std::move(use));
    if (!m_patience.active())
        m_patience.start(measuringTime, [this] { answer({}); });
    if (!std::exchange(m_measuring, true))
        measure();
}

void Telemetry::measure()
{
    struct Part {
        std::string sandboxId;
        const char* name;
        std::function<Footprint()> measure;
    };
    SandboxServices& services = m_sandboxes.services();
    std::vector<Part> parts;
    for (const Sandbox* sandbox : m_sandboxes.listed()) {
        const SandboxRecord& record = sandbox->record();
        if (!record.isUp() || !record.warden)
            continue;
        // Another host's guest costs this one nothing, and its host may not answer.
        if (record.placement.host.empty()) {
            parts.push_back(
                {record.id, "guest", [&runtime = sandbox->runtime(), guest = sandbox->guest()] {
                     return runtime.measure(guest);
                 }});
        }
        parts.push_back({record.id, "warden", [id = *record.warden] { return footprintOf(id); }});
    }
    const auto footprints = std::make_shared<Footprints>();
    services.worker.run(
        [parts = std::move(parts), footprints] {
            for (const Part& part : parts) {
                try {
                    (*footprints)[part.sandboxId].emplace(part.name, part.measure());
                } catch (const std::exception&) {
                    continue; // It is ending. No sample is better than a zero.
                }
            }
        },
        m_lifetime.guard([this, footprints](const Error*) {
            m_measuring = false;
            answer(std::move(*footprints));
        }));
}

void Telemetry::answer(Footprints footprints)
{
    m_patience.cancel();
    const std::vector<PendingApproval> pending = m_sandboxes.services().approvals.pending();
    std::vector<SandboxGauges> sandboxes;
    for (const Sandbox* sandbox : m_sandboxes.listed()) {
        const SandboxRecord& record = sandbox->record();
        const auto waiting = std::ranges::count(pending, record.id, &PendingApproval::sandboxId);
        if (record.state != SandboxState::Stopped) {
            sandboxes.push_back({record.subject(),
                                 std::string{record.isolation ? "isolated" : nameOf(record.state)},
                                 record.startedAt, static_cast<std::size_t>(waiting),
                                 std::move(footprints[record.id])});
        }
    }
    Exposition out = m_metrics.describe(sandboxes);
    out.family("pending_approvals", "gauge", "Prompts that wait for an answer.")
        .add(static_cast<double>(pending.size()));
    out.family("forward_behind_events", "gauge", "Events that a collector has yet to get.");
    for (const Forwarding::Progress& each : m_forwarding.progress())
        out.add(static_cast<double>(each.behind), {{"destination", each.name}});
    out.family("alerts_raised", "gauge", "The engine's own alerts that are raised now.");
    const std::vector<Alert> raised = m_alerts.raised();
    for (const AlertRule& rule : m_alerts.rules()) {
        out.add(static_cast<double>(std::ranges::count(raised, rule, &Alert::rule)),
                {{"alert", std::string{rule.name}}});
    }
    for (const auto& use : std::exchange(m_readers, {}))
        use(out);
}

} // namespace cordon
