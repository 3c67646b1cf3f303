#include "engine/audit/AuditMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/Export.h"
#include "engine/audit/Queries.h"
#include "engine/audit/Store.h"
#include "engine/audit/Verify.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

namespace cordon {
namespace {

constexpr std::int64_t maxSeq = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t maxPageEvents = 1000;
constexpr std::int64_t maxBuckets = 1000;
constexpr std::int64_t maxBucketSeconds = 366 * 24 * 3600;

/// A call's input, for a worker thread.
struct Request {
    Json params;
    Paths paths;
    TimePoint now;

    [[nodiscard]] bool has(const char* name) const
    {
        return params.contains(name) && !params.at(name).is_null();
    }

    /// Empty if absent. An empty one is refused: a script's unset variable must not mean "all".
    [[nodiscard]] std::string text(const char* name) const
    {
        if (!has(name))
            return {};
        const Json& given = params.at(name);
        std::string value = given.is_string() ? given.get<std::string>() : "";
        if (value.empty() || value.find('\0') != std::string::npos)
            throw Error{ErrorCode::InvalidInput,
                        std::string{name} + " must be text, and not empty"};
        return value;
    }

    [[nodiscard]] Path path(const char* name) const
    {
        Path value = text(name);
        if (!value.is_absolute())
            throw Error{ErrorCode::InvalidInput, std::string{name} + " must be an absolute path"};
        return value;
    }

    [[nodiscard]] std::int64_t number(const char* name, std::int64_t otherwise, std::int64_t least,
                                      std::int64_t most) const
    {
        if (!has(name))
            return otherwise;
        const Json& given = params.at(name);
        const std::int64_t value = given.is_number_integer() ? given.get<std::int64_t>() : -1;
        if (value < least || value > most) {
            throw Error{ErrorCode::InvalidInput, std::string{name} + " must be a whole number from "
                                                     + std::to_string(least) + " to "
                                                     + std::to_string(most)};
        }
        return value;
    }

    [[nodiscard]] bool flag(const char* name) const
    {
        return has(name) && params.at(name).get<bool>();
    }
};

Json textOrNull(const std::string& text)
{
    return text.empty() ? Json{} : Json(text);
}

Json parseEvent(const EventPage::Entry& entry)
{
    try {
        return parseJson(entry.payload);
    } catch (const Error&) {
        throw Error{ErrorCode::Storage, "event " + std::to_string(entry.seq)
                                            + " is damaged; run `cordon audit verify`"};
    }
}

Json list(const Request& request)
{
    const EventPage page = listEvents(
        request.paths,
        {.sandbox = request.text("sandbox"),
         .violationsOnly = request.flag("violations"),
         .after = request.number("after", 0, 0, maxSeq),
         .before = request.number("before", maxSeq, 0, maxSeq),
         .newestFirst = request.flag("newest_first"),
         .limit = static_cast<std::size_t>(request.number("limit", 200, 1, maxPageEvents))});
    Json events = Json::array();
    for (const EventPage::Entry& entry : page.events)
        events.push_back(parseEvent(entry));
    return {{"events", std::move(events)}, {"more", page.more}};
}

Json activity(const Request& request)
{
    const std::chrono::seconds width{request.number("bucket_seconds", 60, 1, maxBucketSeconds)};
    const std::int64_t count = request.number("buckets", 60, 1, maxBuckets);
    Json buckets = Json::array();
    for (const ActivityBucket& bucket :
         countActivity(request.paths, request.text("sandbox"), request.now, width, count)) {
        buckets.push_back({{"start", formatTime(bucket.start)},
                           {"events", bucket.events},
                           {"violations", bucket.violations}});
    }
    return {{"buckets", std::move(buckets)}};
}

Verification verifyFile(const Request& request)
{
    const Path file = request.path("file");
    // Closing a second descriptor of a database would drop this process's SQLite locks on it.
    for (const auto& own : std::filesystem::directory_iterator{auditFolder(request.paths)}) {
        std::error_code missing;
        if (std::filesystem::equivalent(file, own.path(), missing)) {
            throw Error{ErrorCode::InvalidInput,
                        printable(file.string())
                            + " is not an export; to verify the log itself, name no file"};
        }
    }
    return verifyExport(file);
}

Json verify(const Request& request)
{
    const Verification found = request.has("file") ? verifyFile(request) : verifyLog(request.paths);
    const bool known = !found.signer.empty();
    return {{"ok", found.ok()},
            {"events", found.events},
            {"problem", textOrNull(found.problem)},
            {"signer", textOrNull(known ? fingerprintOf(found.signer) : "")},
            {"own_key", known && found.signer == loadAuditKey(request.paths).publicKey()},
            {"sandbox", textOrNull(found.sandbox)}};
}

Json exportEvents(const Request& request)
{
    const std::string format = request.text("format");
    if (!format.empty() && asciiLower(format) != "jsonl") {
        throw Error{ErrorCode::InvalidInput,
                    "no export format is named " + printable(format) + "; use jsonl"};
    }
    const Path output = request.path("output");
    return {{"events", exportJsonl(request.paths, request.text("sandbox"), output, request.now)},
            {"output", output.string()}};
}

} // namespace

void addAuditMethods(ApiServer& server, Worker& worker, AuditLog& log)
{
    const auto add = [&](const char* method, Role needed, Json (*read)(const Request&)) {
        server.add(method, needed, [&worker, &log, read](const Call& call) {
            log.whenSettled([&worker, &log, read, call] {
                if (!log.writable())
                    call.progress("the audit log cannot be written, so it lacks the newest events");
                const Request request{call.params(), log.paths(), log.now()};
                call.replyFrom(worker, [read, request] { return read(request); });
            });
        });
    };
    add("audit.list", Role::Observer, list);
    add("audit.activity", Role::Observer, activity);
    add("audit.verify", Role::Operator, verify);
    add("audit.export", Role::Operator, exportEvents);
    log.onEvent([&server](const Json& event) { server.publish("audit.event", event); });
}

} // namespace cordon
