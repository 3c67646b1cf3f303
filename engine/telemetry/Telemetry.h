#pragma once

#include "engine/telemetry/Alerts.h"
#include "engine/telemetry/Metrics.h"
#include "engine/telemetry/MetricsEndpoint.h"
#include "engine/telemetry/ServiceLevels.h"

namespace cordon {

class ApiServer;
class AuditStatus;
class Forwarding;
class Sandboxes;
class Webhooks;

/// Joins metrics and alerts to the rest of the engine, and serves the methods about them. What
/// it is given must outlive it, and must not run the loop afterwards.
class Telemetry {
public:
    Telemetry(Sandboxes& sandboxes, Webhooks& webhooks, const Forwarding& forwarding,
              ApiServer& api, Settings& settings, AuditStatus& status);

private:
    /// By sandbox, then by part.
    using Footprints = std::map<std::string, std::map<std::string, Footprint>>;

    void addMethods(AuditStatus& status);
    void gather(MetricsEndpoint::WithMetrics use);
    void measure();
    void answer(Footprints footprints);

    [[nodiscard]] Subject subjectOf(const std::string& sandboxId);
    [[nodiscard]] bool isolate(const Alert& alert);
    void announce(const Alert& alert);

    Sandboxes& m_sandboxes;
    Webhooks& m_webhooks;
    const Forwarding& m_forwarding;
    ApiServer& m_api;
    Metrics m_metrics;
    Alerts m_alerts;
    ServiceLevels m_levels;
    MetricsEndpoint m_endpoint;
    /// They share one measurement.
    std::vector<MetricsEndpoint::WithMetrics> m_readers;
    bool m_measuring = false;
    Timer m_patience;
    Lifetime m_lifetime;
};

} // namespace cordon
