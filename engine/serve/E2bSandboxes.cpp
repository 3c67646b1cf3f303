#include "engine/base/Percent.h"
#include "engine/base/Text.h"
#include "engine/serve/Dialect.h"

#include <algorithm>

namespace cordon {
namespace {

/// The SDK decides by it what to ask for. This is the last without metadata on files.
constexpr const char* envdVersion = "0.5.7";
constexpr std::chrono::minutes defaultLease{5};

Json asE2bSandbox(const Served& served, const Leases::Lease& lease)
{
    return {{"sandboxID", lease.name},
            {"templateID", lease.terms.image},
            {"clientID", "cordon"},
            {"metadata", lease.terms.metadata},
            {"startedAt", formatTime(lease.createdAt)},
            {"endAt", formatTime(lease.terms.endsAt.value_or(TimePoint{}))},
            {"state", lease.isHeld ? "paused" : "running"},
            {"cpuCount", lease.cpus},
            {"memoryMB", lease.memoryBytes >> 20},
            {"envdVersion", envdVersion},
            {"envdAccessToken", served.token},
            // So that a link which the SDK makes up leads nowhere.
            {"domain", "cordon.invalid"}};
}

TimePoint endAskedIn(const Json& request, Duration otherwise)
{
    return systemNow() + durationIn(request, "timeout", std::chrono::seconds{1}, otherwise);
}

void createForE2b(Served& served, WebCall& call)
{
    const Json request = call.json();
    requireOnly(request, {"templateID", "metadata", "envVars", "timeout", "secure",
                          "allow_internet_access"});
    if (request.value("allow_internet_access", Json{}) == false)
        throwUnsupported("allowInternetAccess: false; the user's policy decides about the network");
    call.reply(201,
               asE2bSandbox(served,
                            served.leases.create(
                                {request.value("templateID", "base"), textsIn(request, "metadata"),
                                 textsIn(request, "envVars"), endAskedIn(request, defaultLease)})));
}

void listForE2b(Served& served, WebCall& call)
{
    std::multimap<std::string, std::string> metadata;
    for (const auto& [name, value] : formFields(call.value("metadata")))
        metadata.emplace(percentDecoded(name), percentDecoded(value));
    const std::vector<std::string> states = split(call.value("state"), ',');
    const std::string image = call.value("template");
    const std::string after = call.value("startedAfter");
    std::vector<Leases::Lease> leases = served.leases.list();
    std::erase_if(leases, [&](const Leases::Lease& lease) {
        return !lease.hasAll(metadata) || (!image.empty() && image != lease.terms.image)
               || (!after.empty() && lease.createdAt < parseTime(after))
               || (!states.empty()
                   && std::ranges::count(states, lease.isHeld ? "paused" : "running") == 0);
    });
    if (call.value("order") != "asc")
        std::ranges::reverse(leases);

    auto at = static_cast<std::size_t>(call.count("nextToken", 0));
    const std::size_t end = at + static_cast<std::size_t>(std::max(call.count("limit", 100), 1));
    Json page = Json::array();
    for (; at < std::min(end, leases.size()); ++at)
        page.push_back(asE2bSandbox(served, leases[at]));
    call.reply(200, page,
               at < leases.size() ? Headers{{"X-Next-Token", std::to_string(at)}} : Headers{});
}

} // namespace

void serveE2bSandboxes(Served& served, WebCall& call)
try {
    Leases& leases = served.leases;
    const std::vector<std::string>& parts = call.parts();
    if (call.is("POST /v2/sandboxes") || call.is("POST /sandboxes")) {
        createForE2b(served, call);
    } else if (call.is("GET /v2/sandboxes")) {
        listForE2b(served, call);
    } else if (call.is("GET /sandboxes/*")) {
        call.reply(200, asE2bSandbox(served, leases.find(parts[1])));
    } else if (call.is("DELETE /sandboxes/*")) {
        leases.end(parts[1]);
        call.reply(204);
    } else if (call.is("POST /sandboxes/*/timeout")) {
        leases.renew(parts[1], endAskedIn(call.json(), defaultLease));
        call.reply(204);
    } else if (call.is("POST /v2/sandboxes/*/connect") || call.is("POST /sandboxes/*/connect")) {
        // It never shortens a lease.
        const Leases::Lease lease = leases.find(parts[parts.size() - 2]);
        const TimePoint asked = endAskedIn(call.json(), defaultLease);
        call.reply(200,
                   asE2bSandbox(served, lease.terms.endsAt < asked ? leases.renew(lease.name, asked)
                                                                   : lease));
    } else {
        throwUnsupported(call);
    }
} catch (const std::exception&) {
    const Error error = currentFailure();
    call.reply(httpStatusOf(error), {{"code", httpStatusOf(error)}, {"message", error.what()}});
}

} // namespace cordon
