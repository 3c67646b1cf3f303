#include "engine/summary/HostsMethod.h"

#include "engine/audit/AuditApi.h"
#include "engine/base/Json.h"

namespace cordon {
namespace {

constexpr std::size_t maxHostRows = 1000;
/// So that no warden can overflow a sum.
constexpr std::uint64_t maxBodyBytes = std::uint64_t{1} << 40;

struct HostSums {
    std::uint64_t connections = 0, requests = 0, sent = 0, received = 0, refused = 0,
                  uninspected = 0;
    TimePoint last;

    void add(const Logged& event)
    {
        const Json& params = event.json().at("input_params");
        const auto bytes = [&params](const char* name) {
            return params.contains(name) && params[name].is_number_unsigned()
                       ? std::min(params[name].get<std::uint64_t>(), maxBodyBytes)
                       : 0;
        };
        last = event.leaf.time;
        if (event.leaf.result == "denied")
            ++refused;
        else if (event.leaf.action == "http.request")
            ++requests;
        else if (event.leaf.result == "success")
            ++(event.leaf.action == "network.connect" ? connections : uninspected);
        sent += bytes("sent_bytes");
        received += bytes("received_bytes");
    }
};

Json listHosts(const AuditRequest& request)
{
    EventFilter filter = request.filter();
    filter.actions = {"network.connect", "http.request", "network.uninspected", "ssh.git"};
    Snapshot log = request.open("adding up");
    std::map<std::string, HostSums> hosts;
    bool more = false;
    log.forEach(filter, [&](const Logged& event) {
        const std::string name = event.json().at("resource").value("name", "");
        const std::string host = name.substr(0, std::min<std::size_t>(name.find('/'), 300));
        if (hosts.size() == maxHostRows && !hosts.contains(host))
            more = true;
        else if (event.erasedBy == 0)
            hosts[host].add(event);
        return true;
    });
    Json rows = Json::array();
    for (const auto& [host, sums] : hosts) {
        rows.push_back({{"host", host},
                        {"connections", sums.connections},
                        {"requests", sums.requests},
                        {"sent_bytes", sums.sent},
                        {"received_bytes", sums.received},
                        {"uninspected", sums.uninspected},
                        {"refused", sums.refused},
                        {"last_at", formatTime(sums.last)}});
    }
    return {{"hosts", rows}, {"more", more}, {"head", log.head().size}};
}

} // namespace

void addHostsMethod(AuditApi& api)
{
    api.add("audit.hosts", Role::Observer, listHosts);
}

} // namespace cordon
