#pragma once

#include "engine/telemetry/AlertRules.h"
#include "engine/telemetry/Reading.h"
#include "engine/telemetry/Window.h"

#include <map>

namespace cordon {

/// The thresholds of the levels that have no alert.
struct LevelTargets {
    double successPercent = 95;
    Duration spawn = std::chrono::seconds{15};
    Duration approvalWait = std::chrono::seconds{30};

    /// From the table `[levels]`, which may be null. Throws Error{Policy}.
    [[nodiscard]] static LevelTargets read(const Field* table);
};

/// How the engine has done lately, against its thresholds. It has no timer.
class ServiceLevels {
public:
    void setTargets(const LevelTargets& targets) { m_targets = targets; }
    /// Counts whose window changes start afresh.
    void setRules(const AlertRules& rules);

    void take(const Logged& event, const Reading& reading, TimePoint now);
    void takeApprovalWait(Duration wait, TimePoint now);

    /// `lag` is the age of the oldest event that is not yet durable.
    [[nodiscard]] Json describe(TimePoint now, Duration lag);

private:
    /// The latest measurements, in seconds.
    class Samples {
    public:
        void add(TimePoint now, double seconds);
        /// Empty if there is none since then.
        [[nodiscard]] std::optional<double> percentile(TimePoint since) const;

    private:
        std::deque<std::pair<TimePoint, double>> m_samples;
    };
    /// By the sandbox's name.
    using Counts = std::map<std::string, Window>;

    [[nodiscard]] const AlertRule& ruleOf(AlertKind kind) const
    {
        return m_rules.at(static_cast<std::size_t>(kind));
    }
    [[nodiscard]] Json worstOf(const char* name, Counts& counts, AlertKind kind,
                               TimePoint now) const;

    static constexpr Duration shortSpan = std::chrono::minutes{5};
    static constexpr Duration longSpan = std::chrono::hours{1};

    LevelTargets m_targets;
    AlertRules m_rules = defaultAlertRules;
    Samples m_latency, m_spawn, m_approvalWait, m_commit;
    Window m_succeeded{shortSpan}, m_failed{shortSpan};
    Counts m_violations, m_tokens;
};

} // namespace cordon
