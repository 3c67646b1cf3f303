#include "engine/fleet/FleetMethods.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/OrNull.h"
#include "engine/base/Text.h"
#include "engine/fleet/Fleet.h"

#include <thread>

namespace cordon {
namespace {

Json describeLocal(Fleet& fleet)
{
    return {{"name", localHostName},
            {"uri", nullptr},
            {"folder", nullptr},
            {"running", fleet.runningOn({})},
            {"capacity", fleet.capacity().sandboxes},
            {"cpus", std::thread::hardware_concurrency()},
            {"free_memory_bytes", Fleet::availableMemory()},
            {"isolation_level", fleet.local().noKvm ? "emulated" : "hardware"},
            {"problem", nullptr}};
}

Json describeHost(const Fleet& fleet, const Fleet::Survey& survey)
{
    const HostEntry& entry = survey.host->entry;
    const auto ifKnown = [&survey](const Json& value) {
        return survey.problem.empty() ? value : Json{};
    };
    return {{"name", entry.name},
            {"uri", entry.uri},
            {"folder", entry.folder.string()},
            {"running", fleet.runningOn(entry.name)},
            {"capacity", entry.capacity},
            {"cpus", ifKnown(survey.facts.cpus)},
            {"free_memory_bytes", ifKnown(survey.facts.freeBytes)},
            {"isolation_level", ifKnown(survey.facts.emulatedKilohertz ? "emulated" : "hardware")},
            {"problem", orNull(survey.problem)}};
}

Event hostEvent(const char* action, const HostEntry& entry)
{
    return {.source = Source::User,
            .action = action,
            .resourceType = "host",
            .resourceName = entry.name,
            .inputParams = dumpJson({{"uri", entry.uri}, {"folder", entry.folder.string()}})};
}

void addHost(const Call& call, Fleet& fleet, AuditLog& audit)
{
    constexpr std::int64_t usualCapacity = 30;
    const Json& params = call.params();
    const std::int64_t capacity = params.value("capacity", usualCapacity);
    if (capacity < 1 || capacity > 10'000)
        throw Error{ErrorCode::InvalidInput, "a host's capacity must be from 1 to 10000"};
    Host& host =
        fleet.hosts().draft({params.value("name", ""), trimmed(params.at("uri").get<std::string>()),
                             params.value("folder", ""), static_cast<unsigned>(capacity)});
    const auto survey = std::make_shared<Fleet::Survey>(Fleet::Survey{.host = &host});
    host.worker.run(
        [&host, survey] {
            survey->facts = host.remote.examine();
            host.remote.keepOnly({});
        },
        [call, &fleet, &audit, &host, survey](const Error* failure) {
            call.attempt([&] {
                if (failure != nullptr)
                    throw Error{failure->code(), printable(failure->what())};
                fleet.hosts().add(host);
                audit.append(hostEvent("host.add", host.entry),
                             [call, added = describeHost(fleet, *survey)] { call.reply(added); });
            });
        });
}

void removeHost(const Call& call, Fleet& fleet, AuditLog& audit, const SandboxesOn& sandboxesOn)
{
    Host& host = fleet.hosts().require(asciiLower(call.params().at("host").get<std::string>()));
    const HostEntry& entry = host.entry;
    const auto names = sandboxesOn(entry.name);
    if (!names.empty() || host.starts.inside() > 0) {
        throw Error{ErrorCode::Conflict,
                    entry.name + " has sandboxes; first `cordon rm` them: " + join(names, ", ")};
    }
    fleet.hosts().remove(host);
    audit.append(hostEvent("host.remove", entry));
    host.worker.run([&host] { host.remote.clear(); },
                    [call, &entry](const Error* failure) {
                        call.reply(
                            {{"name", entry.name},
                             {"left", failure != nullptr ? Json(entry.folder.string()) : Json{}}});
                    });
}

} // namespace

void addFleetMethods(ApiServer& api, Fleet& fleet, AuditLog& audit, const SandboxesOn& sandboxesOn)
{
    api.add("pool.status", Role::Observer, [&fleet](const Call& call) {
        Pool& pool = fleet.pool();
        call.reply({{"size", pool.settings().size},
                    {"ready", pool.ready()},
                    {"idle_ms", pool.settings().idle.count()},
                    {"queued", fleet.queued()},
                    {"backend", fleet.backend()}});
    });
    api.add("host.list", Role::Operator, [&fleet](const Call& call) {
        Fleet::survey(fleet.hosts().all(), [call, &fleet](const std::vector<Fleet::Survey>& all) {
            Json hosts = Json::array({describeLocal(fleet)});
            for (const Fleet::Survey& each : all)
                hosts.push_back(describeHost(fleet, each));
            call.reply({{"hosts", hosts}});
        });
    });
    api.add("host.add", Role::Operator,
            [&fleet, &audit](const Call& call) { addHost(call, fleet, audit); });
    api.add("host.remove", Role::Operator, [&fleet, &audit, sandboxesOn](const Call& call) {
        removeHost(call, fleet, audit, sandboxesOn);
    });
}

} // namespace cordon
