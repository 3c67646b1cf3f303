#include "engine/telemetry/MetricsEndpoint.h"

#include "engine/audit/AuditLog.h"
#include "engine/policy/Field.h"
#include "engine/policy/IpAddress.h"
#include "engine/policy/TrafficSyntax.h"

namespace cordon {
namespace {

constexpr auto example = R"("127.0.0.1:9464")";
constexpr std::chrono::seconds connectionTime{8};

/// A web page can have its own name lead to 127.0.0.1, but cannot make the browser send another.
/// Any port will do, since a tunnel changes it.
bool namesThisMachine(const std::string& authority)
try {
    return authority.find_first_of("/@") == std::string::npos
           && isLoopbackHost(parseTarget(authority).host);
} catch (const Error&) {
    return false;
}

std::optional<Endpoint> addressIn(const Field* table)
{
    if (table == nullptr)
        return std::nullopt;
    const auto members = membersOf(*table, {"listen"});
    const auto listen = members.find("listen");
    if (listen == members.end())
        return std::nullopt;
    const auto parse = [](const std::string& text) {
        if (!isLoopbackHost(parseEndpoint(text).host)) {
            throw Error{ErrorCode::InvalidInput,
                        std::string{"metrics have no password, so they are served on loopback "
                                    "only, such as "}
                            + example};
        }
        return parseListener(text);
    };
    return listen->second.read(parse, example);
}

} // namespace

MetricsEndpoint::MetricsEndpoint(Loop& loop, AuditLog& log, Settings& settings,
                                 Surroundings surroundings)
    : m_loop{loop}, m_log{log}, m_surroundings{std::move(surroundings)}
{
    settings.add("metrics", [this](const Field* table) -> Settings::Apply {
        return [this, address = addressIn(table)] { moveTo(address); };
    });
}

void MetricsEndpoint::moveTo(const std::optional<Endpoint>& address)
{
    if (std::exchange(m_address, address) != address) {
        m_inbox.reset();
        m_reservation.reset();
        m_failure.clear();
    }
    open();
}

void MetricsEndpoint::open()
{
    if (!m_address || m_inbox)
        return;
    const std::string before = std::exchange(m_failure, {});
    try {
        m_inbox.emplace(
            m_loop, *m_address, [this] { return m_log.now(); },
            Inbox::Terms{"GET", "metrics are read with GET", Exposition::contentType,
                         connectionTime},
            [this](const Request& request, const std::string&, const Inbox::Respond& respond) {
                serve(request, respond);
            });
        m_reservation = m_surroundings.reserve(m_address->port);
    } catch (const Error& error) {
        m_failure = error.what();
    }
    if (m_inbox || m_failure != before) {
        m_log.append({.action = "metrics.listen",
                      .resourceType = "port",
                      .resourceName = m_address->text(),
                      .result = m_inbox ? ResultStatus::Success : ResultStatus::Failed,
                      .output = m_failure});
    }
}

std::string MetricsEndpoint::url() const
{
    return m_address ? "http://" + m_address->text() + "/metrics" : "";
}

void MetricsEndpoint::serve(const Request& request, const Inbox::Respond& respond) const
{
    if (!namesThisMachine(request.authority)) {
        respond(403, errorBody("the Host header must be localhost or a loopback address"));
    } else if (request.target.substr(0, request.target.find('?')) != "/metrics") {
        respond(404, errorBody("the metrics are at /metrics"));
    } else {
        m_surroundings.gather([respond](const Exposition& metrics) {
            // The inbox ends the last line.
            respond(200, metrics.text().substr(0, metrics.text().size() - 1));
        });
    }
}

} // namespace cordon
