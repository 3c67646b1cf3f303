#include "engine/notary/Stamper.h"

#include "engine/audit/Anchors.h"
#include "engine/audit/AuditLog.h"
#include "engine/audit/AuditStatus.h"
#include "engine/base/Home.h"
#include "engine/policy/Field.h"
#include "engine/proof/TimeStamp.h"
#include "engine/settings/Settings.h"

#include <spdlog/spdlog.h>

namespace cordon {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t maxReplyBytes = 64 << 10;
constexpr Duration firstRetry = 15s;

Stamper::Service serviceIn(const Field& table, const Path& folder)
{
    const auto members = membersOf(table, {"url", "ca", "every"});
    if (!members.contains("url"))
        table.fail("needs a url");
    if (!members.contains("ca"))
        table.fail("needs a ca: the PEM file of the authority that certifies the service");
    Stamper::Service service;
    service.url = members.at("url").read(
        [&service](const std::string& url) {
            service.host = serverOf(url).host;
            return url;
        },
        R"("https://tsa.example.com/tsr")");
    service.authoritiesPem = members.at("ca").read(
        [&folder](const std::string& file) { return readAuthorities(folder / belowHome(file)); },
        R"("tsa.pem")");
    service.every = members.contains("every") ? members.at("every").time() : 1h;
    if (service.every < 1s)
        members.at("every").fail("must be at least 1s");
    return service;
}

/// Its size is 0 if there is none.
Anchor latestStampBy(const Paths& paths, const std::string& host)
{
    try {
        for (const Anchor& anchor : latestAnchors(paths)) {
            if (anchor.kind == Anchor::Kind::Stamped && anchor.place == host)
                return anchor;
        }
    } catch (const Error& error) {
        spdlog::warn("{}", error.what());
    }
    return {};
}

} // namespace

Stamper::Stamper(Loop& loop, Worker& worker, AuditLog& log, Settings& settings, AuditStatus& status)
    : m_loop{loop}, m_worker{worker}, m_log{log}, m_timer{loop}
{
    settings.add("timestamp", [this](const Field* table) { return read(table); });
    log.onCheckpoint(m_lifetime.guard([this](const Checkpoint& head) {
        m_head = head;
        schedule();
    }));
    status.add("timestamp", [this] {
        AuditStatus::Part part;
        part.lines = describe(part.facts);
        return part;
    });
}

Callback Stamper::read(const Field* table)
{
    std::shared_ptr<const Service> service;
    if (table != nullptr)
        service = std::make_shared<const Service>(serviceIn(*table, m_log.paths().config));
    return [this, service] { use(service); };
}

void Stamper::use(const std::shared_ptr<const Service>& service)
{
    const auto before = m_service->exchange(service);
    if (before && service && *before == *service)
        return;
    m_latest = service ? latestStampBy(m_log.paths(), service->host) : Anchor{};
    m_lastTry = m_latest.time;
    m_failures = 0;
    m_failure.clear();
    m_timer.cancel();
    schedule();
}

void Stamper::schedule()
{
    if (m_timer.active() || !m_orders.empty())
        return;
    const auto service = m_service->load();
    if (!service || m_head.size == 0 || m_head.root == m_latest.checkpoint.root)
        return;
    const Duration pause =
        m_failures == 0 ? service->every
                        : std::min(service->every, firstRetry * (1 << std::min(m_failures - 1, 8)));
    m_timer.start(std::clamp(m_lastTry + pause - m_log.now(), Duration::zero(), pause),
                  [this] { stamp(m_head, {}); });
}

void Stamper::stamp(const Checkpoint& checkpoint, Done done)
{
    auto service = m_service->load();
    if (!service) {
        throw Error{ErrorCode::InvalidInput,
                    "no time-stamping service is set; add [timestamp], with url and ca, to "
                        + (m_log.paths().config / "audit.toml").string()};
    }
    m_timer.cancel();
    m_orders.push_back({std::move(service), checkpoint, std::move(done)});
    if (m_orders.size() == 1)
        send();
}

void Stamper::send()
{
    const Order& order = m_orders.front();
    Courier::Letter letter;
    letter.url = order.service->url;
    letter.contentType = "application/timestamp-query";
    letter.body = stampRequestFor(order.checkpoint);
    letter.maxAnswerBytes = maxReplyBytes;
    Itinerary itinerary;
    itinerary.caPem = order.service->authoritiesPem;
    m_courier.emplace(m_loop, m_worker, m_internet, std::move(itinerary));
    m_courier->post(letter, [this, request = letter.body](const Courier::Outcome& outcome) {
        const Error failure{ErrorCode::Unavailable, outcome.failure};
        if (outcome.failure.empty())
            store(request, outcome.body);
        else
            finish({}, &failure);
    });
}

void Stamper::store(const std::string& request, const std::string& reply)
{
    const auto stamp = std::make_shared<Anchor>();
    const Order& order = m_orders.front();
    stamp->kind = Anchor::Kind::Stamped;
    stamp->place = order.service->host;
    stamp->checkpoint = order.checkpoint;
    m_worker.run(
        [stamp, request, reply, service = order.service, paths = m_log.paths()] {
            stamp->token = tokenOfReply(reply, request, service->authoritiesPem);
            stamp->time = timeOfToken(stamp->token, stamp->checkpoint);
            recordAnchor(paths, *stamp);
        },
        m_lifetime.guard([this, stamp](const Error* failure) { finish(*stamp, failure); }));
}

void Stamper::finish(const Anchor& stamp, const Error* failure)
{
    const Order order = std::move(m_orders.front());
    m_orders.pop_front();
    m_courier.reset();
    m_lastTry = m_log.now();
    m_failures = failure != nullptr ? m_failures + 1 : 0;
    m_failure =
        failure != nullptr ? "no stamp from " + order.service->host + ": " + failure->what() : "";
    if (failure != nullptr)
        spdlog::warn("{}", m_failure);
    else
        m_latest = stamp;
    if (m_orders.empty())
        schedule();
    else
        send();
    const Error explained{failure != nullptr ? failure->code() : ErrorCode::System, m_failure};
    if (order.done)
        order.done(stamp, failure != nullptr ? &explained : nullptr);
}

std::vector<std::string> Stamper::describe(Json& facts) const
{
    const auto service = m_service->load();
    if (!service)
        return {};
    const std::int64_t through = m_latest.checkpoint.size;
    facts = {{"service", service->host},
             {"through", through},
             {"time", through > 0 ? Json(formatTime(m_latest.time)) : Json{}},
             {"failure", m_failure.empty() ? Json{} : Json(m_failure)}};
    std::vector<std::string> lines{"Time stamps by " + service->host + ": "
                                   + (through == 0 ? "none yet"
                                                   : "up to event " + std::to_string(through)
                                                         + ", at " + formatTime(m_latest.time))};
    if (!m_failure.empty())
        lines.push_back("The last try failed: " + m_failure);
    return lines;
}

} // namespace cordon
