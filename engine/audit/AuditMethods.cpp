#include "engine/audit/AuditMethods.h"

#include "engine/audit/Activity.h"
#include "engine/audit/AuditApi.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/AuditStatus.h"
#include "engine/audit/PayloadKeys.h"

#include <spdlog/fmt/fmt.h>

namespace cordon {
namespace {

constexpr std::int64_t maxPageEvents = 1000;
/// A page ends early where its events would not fit an API message.
constexpr std::size_t maxPageBytes = 3 << 20;

Json list(const AuditRequest& request)
{
    EventFilter filter = request.filter();
    filter.newestFirst = request.flag("newest_first");
    const auto limit = static_cast<std::size_t>(request.number("limit", 200, 1, maxPageEvents));
    Snapshot log = request.open("searching");
    Json events = Json::array();
    bool more = false;
    std::size_t bytes = 0;
    log.forEach(filter, [&](const Logged& event) {
        bytes += event.payload.size();
        more = events.size() == limit || (bytes > maxPageBytes && !events.empty());
        if (!more)
            events.push_back(event.json());
        return !more;
    });
    return {{"events", std::move(events)}, {"more", more}, {"head", log.head().size}};
}

/// Answers each audit.wait once the log has more events than it names.
void addWaiting(AuditApi& api)
{
    struct Waiting {
        std::int64_t head = 0;
        std::multimap<std::int64_t, Call> calls;

        void release()
        {
            for (; !calls.empty() && calls.begin()->first < head; calls.erase(calls.begin()))
                calls.begin()->second.reply({{"head", head}});
        }
    };
    const auto waiting = std::make_shared<Waiting>(Snapshot{api.log().source()}.head().size);
    api.log().onCheckpoint([waiting](const Checkpoint& checkpoint) {
        waiting->head = checkpoint.size;
        waiting->release();
    });
    api.server().add("audit.wait", Role::Observer, [waiting](const Call& call) {
        waiting->calls.emplace(call.params().at("after").get<std::int64_t>(), call);
        std::erase_if(waiting->calls,
                      [](const auto& entry) { return entry.second.peer() == nullptr; });
        waiting->release();
    });
}

AuditStatus::Part describeLog(const AuditLog& log)
{
    const Snapshot stored{log.source()};
    const std::int64_t events = stored.head().size - stored.pruned();
    const auto bytes = std::filesystem::file_size(auditDatabaseFile(log.paths()));
    const bool inKeyring = log.source().keys->inKeyring();
    const std::string signer = fingerprintOf(loadAuditKey(log.paths()).publicKey());
    AuditStatus::Part part{
        {{"events", events},
         {"head", stored.head().size},
         {"bytes", bytes},
         {"writable", log.writable()},
         {"signer", signer},
         {"payload_key", inKeyring ? "keyring" : "file"}},
        {fmt::format("Log: {} event{}, {:.1f} MB, in {}", events, events == 1 ? "" : "s",
                     static_cast<double>(bytes) / 1e6, auditFolder(log.paths()).string()),
         "Signing key: " + signer,
         inKeyring ? "Payload key: in the desktop keyring"
                   : "Payload key: in a file beside the log, since no keyring could be used"}};
    if (!log.writable())
        part.lines.push_back("The log cannot be written, so gated actions wait: " + log.failure());
    return part;
}

} // namespace

void addAuditMethods(AuditApi& api, AuditStatus& status)
{
    ApiServer& server = api.server();
    api.add("audit.list", Role::Observer, list);
    api.add("audit.activity", Role::Observer, countActivity);
    addWaiting(api);
    status.add("log", [&api] { return describeLog(api.log()); });
    server.add("audit.status", Role::Observer,
               [&status](const Call& call) { call.reply(status.describe()); });
    api.log().onEvent([&server](const Logged& event) {
        if (server.hasSubscribers("audit"))
            server.publish("audit.event", event.json());
    });
}

} // namespace cordon
