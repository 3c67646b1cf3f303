#pragma once

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Snapshot.h"
#include "engine/audit/Store.h"
#include "engine/base/Json.h"
#include "engine/base/Sockets.h"

#include <QTemporaryDir>

namespace cordon {

/// An audit log in a scratch home, with a clock that the test moves.
struct AuditFixture {
    AuditFixture() { reopen(); }

    void reopen()
    {
        log.reset();
        log.emplace(loop, paths, clock);
    }

    void await(const std::function<bool()>& done)
    {
        if (!loop.runUntil(done, std::chrono::seconds{60}))
            qFatal("the awaited callback never ran");
    }

    void commit()
    {
        bool done = false;
        log->whenCommitted([&done] { done = true; });
        await([&done] { return done; });
    }

    /// What is durable at this moment.
    [[nodiscard]] std::vector<Json> stored(const EventFilter& filter = {}) const
    {
        std::vector<Json> events;
        Snapshot{LogSource::at(paths)}.forEach(filter, [&events](const Logged& event) {
            events.push_back(event.json());
            return true;
        });
        return events;
    }

    void sql(const std::string& script) const
    {
        Database{auditDatabaseFile(paths), Database::Access::Write}.execute(script);
    }

    /// Commits then fail late, when their events are already inserted.
    void breakWrites() const
    {
        sql("CREATE TRIGGER full BEFORE INSERT ON checkpoints"
            " BEGIN SELECT RAISE(ABORT, 'disk full'); END");
    }
    void mendWrites() const { sql("DROP TRIGGER full"); }

    QTemporaryDir folder;
    Path home = folder.path().toStdString();
    Paths paths = Paths::under(home);
    TimePoint now = parseTime("2026-01-15T10:23:45.120Z");
    Clock clock = [this] { return now; };
    Loop loop;
    std::optional<AuditLog> log;
};

/// An API server and one client of it, on the fixture's loop.
struct ApiFixture {
    explicit ApiFixture(AuditFixture& owner)
        : fixture{owner}, server{owner.loop, owner.home / "api.sock"},
          client{owner.loop,
                 connectUnix(owner.home / "api.sock"),
                 {[this](const Call& call) { notified.push_back(call.params()); }, [] {}}}
    {
    }

    /// The result, or {"error": its kind}.
    Json call(const std::string& method, const Json& params = Json::object())
    {
        std::optional<Json> outcome;
        client.request(method, params, [&outcome](const Json& result, const Error* failure) {
            outcome.emplace(failure != nullptr ? Json{{"error", nameOf(failure->code())}} : result);
        });
        fixture.await([&outcome] { return outcome.has_value(); });
        return *outcome;
    }

    AuditFixture& fixture;
    ApiServer server;
    std::vector<Json> notified;
    Peer client;
};

inline Event eventIn(const std::string& sandbox, const std::string& file = "notes.txt")
{
    return {.subject = {.id = "id-" + sandbox, .name = sandbox, .project = "shop"},
            .source = Source::Agent,
            .action = "file.write",
            .resourceType = "file",
            .resourceName = file};
}

/// The message of the Error that `step` throws; empty if it throws none.
inline QString failureOf(const Callback& step)
{
    try {
        step();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

inline QString shown(const Json& value)
{
    return QString::fromStdString(value.is_string() ? value.get<std::string>() : dumpJson(value));
}

} // namespace cordon

#define CORDON_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const auto whole = QString{text};                                                          \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                         \
    } while (false)
