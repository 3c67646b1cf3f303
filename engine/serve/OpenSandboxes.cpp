#include "engine/base/Text.h"
#include "engine/serve/Dialect.h"

#include <algorithm>

namespace cordon {
namespace {

/// The SDK's default, which only keeps a container alive.
const Json idleEntrypoint{"tail", "-f", "/dev/null"};

Json asOpenSandbox(const Leases::Lease& lease)
{
    return {{"id", lease.name},
            {"image", {{"uri", lease.terms.image}}},
            {"entrypoint", idleEntrypoint},
            {"metadata", lease.terms.metadata},
            {"status", {{"state", lease.isHeld ? "Paused" : "Running"}}},
            {"createdAt", formatTime(lease.createdAt)},
            {"expiresAt", formatTime(lease.terms.endsAt.value_or(TimePoint{}))}};
}

void createForOpenSandbox(Leases& leases, WebCall& call)
{
    const Json request = call.json();
    // The SDK always sends limits. The user's hold.
    requireOnly(request, {"image", "entrypoint", "resourceLimits", "resourceRequests",
                          "secureAccess", "env", "metadata", "timeout"});
    if (request.value("entrypoint", idleEntrypoint) != idleEntrypoint)
        throwUnsupported("an entrypoint; run it as a background command");
    Leases::Terms terms{request.at("image").at("uri"), textsIn(request, "metadata"),
                        textsIn(request, "env")};
    terms.endsAt = systemNow()
                   + durationIn(request, "timeout", std::chrono::seconds{1}, std::chrono::years{1});
    call.reply(202, asOpenSandbox(leases.create(std::move(terms))));
}

void listForOpenSandbox(Leases& leases, WebCall& call)
{
    const auto metadata = formFields(call.value("metadata"));
    const std::vector<std::string> states = call.all("state");
    const int page = std::max(call.count("page", 1), 1);
    const int size = std::max(call.count("pageSize", 20), 1);
    Json items = Json::array();
    int total = 0;
    for (const Leases::Lease& lease : leases.list()) {
        const bool fits =
            lease.hasAll(metadata)
            && (states.empty()
                || std::ranges::count(states, lease.isHeld ? "Paused" : "Running") > 0);
        if (fits && total++ / size == page - 1)
            items.push_back(asOpenSandbox(lease));
    }
    const int pages = total == 0 ? 0 : (total - 1) / size + 1;
    call.reply(200, {{"items", items},
                     {"pagination",
                      {{"page", page},
                       {"pageSize", size},
                       {"totalItems", total},
                       {"totalPages", pages},
                       {"hasNextPage", page < pages}}}});
}

void giveEndpoint(Served& served, WebCall& call)
{
    const std::string name = served.leases.find(call.parts()[2]).name;
    const std::string& port = call.parts()[4];
    // Those of its two daemons, for which the SDK always asks.
    if ((port != "44772" && port != "18080") || !call.value("expires").empty())
        throwUnsupported("reaching a port; the user can publish it with `cordon port " + name
                         + '`');
    call.reply(200, {{"endpoint", served.address + "/guest/" + name},
                     {"headers", {{"OPEN-SANDBOX-API-KEY", served.token}}}});
}

} // namespace

void failAsOpenSandbox(WebCall& call, const Error& error)
{
    if (!call.hasBegun())
        call.reply(httpStatusOf(error),
                   {{"code", nameOf(error.code())}, {"message", error.what()}});
}

void serveOpenSandboxes(Served& served, WebCall& call)
try {
    Leases& leases = served.leases;
    if (call.is("POST /v1/sandboxes")) {
        createForOpenSandbox(leases, call);
    } else if (call.is("GET /v1/sandboxes")) {
        listForOpenSandbox(leases, call);
    } else if (call.is("GET /v1/sandboxes/*")) {
        call.reply(200, asOpenSandbox(leases.find(call.parts()[2])));
    } else if (call.is("DELETE /v1/sandboxes/*")) {
        leases.end(call.parts()[2]);
        call.reply(204);
    } else if (call.is("POST /v1/sandboxes/*/renew-expiration")) {
        const TimePoint asked = parseTime(call.json().at("expiresAt").get<std::string>());
        call.reply(200, {{"expiresAt",
                          asOpenSandbox(leases.renew(call.parts()[2], asked)).at("expiresAt")}});
    } else if (call.is("GET /v1/sandboxes/*/endpoints/*")) {
        giveEndpoint(served, call);
    } else {
        throwUnsupported(call);
    }
} catch (const std::exception&) {
    failAsOpenSandbox(call, currentFailure());
}

} // namespace cordon
