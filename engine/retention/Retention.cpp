#include "engine/retention/Retention.h"

#include "engine/base/Home.h"
#include "engine/base/OrNull.h"
#include "engine/policy/Field.h"
#include "engine/policy/Policy.h"
#include "engine/retention/Erase.h"
#include "engine/settings/Settings.h"
#include "engine/undo/UndoStore.h"

#include <spdlog/spdlog.h>

namespace cordon {
namespace {

constexpr std::chrono::hours runInterval{6};

Path parseFolder(const std::string& text)
{
    const Path folder = belowHome(text);
    if (!folder.is_absolute())
        throw Error{ErrorCode::InvalidInput, "expected a path that starts with / or ~/"};
    return (folder / "").lexically_normal().parent_path();
}

RetentionRules rulesOf(const Field* table)
{
    RetentionRules rules;
    if (table == nullptr)
        return rules;
    const auto members = membersOf(*table, {"payloads", "events", "archive"});
    if (members.contains("payloads"))
        rules.payloads = members.at("payloads").read(parseAge, R"("90d")");
    if (members.contains("events"))
        rules.events = members.at("events").read(parseAge, R"("7y")");
    if (members.contains("archive"))
        rules.archive = members.at("archive").read(parseFolder, R"("~/cordon-archive")");
    if (rules.payloads && rules.events && *rules.payloads > *rules.events)
        members.at("payloads")
            .fail("must not be longer than events, since they go with their events");
    if (!rules.archive.empty() && !rules.any())
        members.at("archive").fail("needs an age for payloads or events");
    return rules;
}

} // namespace

struct Retention::Shared {
    Shared(Loop& loop, AuditLog& log, std::function<void(Sweep&)> filler)
        : remover{loop, log}, fill{std::move(filler)}
    {
    }

    /// On a worker.
    Json sweep(Sweep sweep, const StepProgress& progress, bool dryRun, const Paths& paths)
    {
        Remover::Job job{remover, progress, dryRun};
        const auto asked = std::make_shared<Sweep>(std::move(sweep));
        job.onLoop("waiting for the engine", [asked, fill = fill](AuditLog&, const Callback& done) {
            fill(*asked);
            done();
        });
        if (!asked->rules.any())
            throw Error{ErrorCode::InvalidInput, "audit.toml has no [retention], so all is kept"};
        for (const UndoRecord& record : listUndoRecords(paths))
            asked->undoable.insert(record.subject.id);
        return asked->run(job, paths);
    }

    Remover remover;
    /// Adds what only the loop knows.
    std::function<void(Sweep&)> fill;
    std::atomic<bool> stopping = false;
};

Retention::Retention(Loop& loop, AuditApi& api, Settings& settings, AuditStatus& status,
                     Running running, Duration firstDelay)
    : m_log{api.log()}, m_firstDelay{firstDelay}, m_timer{loop}, m_worker{loop, 1}
{
    m_shared = std::make_shared<Shared>(
        loop, m_log,
        m_lifetime.guard([this, &settings, running = std::move(running)](Sweep& sweep) {
            // A longer age in the file counts at once, and a file that is broken removes nothing.
            settings.refresh();
            sweep.rules = m_rules;
            sweep.now = m_log.now();
            sweep.running = running();
        }));
    settings.add("retention", [this](const Field* table) {
        return [this, rules = rulesOf(table)] { configure(rules); };
    });
    status.add("retention", [this] { return describe(); });
    api.add("audit.erase", Role::Operator, [shared = m_shared](const AuditRequest& request) {
        return eraseOnRequest(request, shared->remover);
    });
    api.add(
        "audit.prune", Role::Operator,
        [shared = m_shared](const AuditRequest& request) {
            return shared->sweep({.by = Source::User, .trustClock = request.flag("trust_clock")},
                                 request.progress, request.flag("dry_run"), request.log.paths);
        },
        [this](const Call& call, const Json& result) {
            if (!result.at("dry_run").get<bool>())
                conclude(result, "");
            call.reply(result);
        });
}

Retention::~Retention()
{
    m_shared->stopping = true;
}

void Retention::configure(const RetentionRules& rules)
{
    if (std::exchange(m_rules, rules) == rules)
        return;
    m_failure.clear();
    if (rules.any())
        m_timer.start(m_firstDelay, [this] { runUnasked(); });
    else
        m_timer.cancel();
}

void Retention::runUnasked()
{
    m_timer.start(runInterval, [this] { runUnasked(); });
    const auto result = std::make_shared<Json>();
    const auto stopIfAsked = [this](std::string_view, std::int64_t, std::int64_t) {
        if (m_shared->stopping)
            throw Error{ErrorCode::Unavailable, "the engine is stopping"};
    };
    m_worker.run([=, this] { *result = m_shared->sweep({}, stopIfAsked, false, m_log.paths()); },
                 [this, result](const Error* failure) {
                     if (m_rules.any())
                         conclude(*result, failure != nullptr ? failure->what() : "");
                 });
}

void Retention::conclude(const Json& result, const std::string& failure)
{
    if (failure.empty()) {
        m_lastRun = result;
        m_lastRun["time"] = formatTime(m_log.now());
    }
    if (std::exchange(m_failure, failure) == failure || failure.empty())
        return;
    spdlog::error("retention: {}", failure);
    m_log.append({.action = "audit.retention",
                  .resourceType = "audit_log",
                  .resourceName = "retention",
                  .result = ResultStatus::Failed,
                  .output = failure});
}

AuditStatus::Part Retention::describe() const
{
    const auto age = [](const std::optional<Duration>& limit) {
        return limit ? Json(formatDuration(*limit)) : Json{};
    };
    const auto words = [](const std::optional<Duration>& limit) {
        return limit ? formatDuration(*limit) : "ever";
    };
    AuditStatus::Part part{{{"payloads", age(m_rules.payloads)},
                            {"events", age(m_rules.events)},
                            {"archive", orNull(m_rules.archive)},
                            {"last_run", m_lastRun},
                            {"failure", orNull(m_failure)}},
                           {"Kept: contents for "
                            + words(m_rules.payloads ? m_rules.payloads : m_rules.events)
                            + ", events for " + words(m_rules.events)}};
    if (!m_rules.archive.empty())
        part.lines.front() += "; before they go, they are archived in " + m_rules.archive.string();
    if (!m_failure.empty())
        part.lines.push_back("Retention FAILED: " + m_failure);
    return part;
}

} // namespace cordon
