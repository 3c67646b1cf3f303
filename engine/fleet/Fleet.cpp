#include "engine/fleet/Fleet.h"

#include "engine/base/Text.h"
#include "engine/policy/Policy.h"

#include <thread>

namespace cordon {
namespace {

/// A boot keeps a processor busy. With more at once, each would near its deadline.
std::size_t bootsAtOnce()
{
    return std::max(2U, std::thread::hardware_concurrency());
}

void refuseForRoom(const std::vector<std::string>& refusals, const Fleet::Admitted& done)
{
    const Error full{ErrorCode::Unavailable,
                     "there is no room for another sandbox: " + join(refusals, "; ")
                         + ". Stop a sandbox, add a host, or change [capacity] in engine.toml, in "
                           "Cordon's config folder"};
    done({}, &full);
}

} // namespace

Fleet::Fleet(Loop& loop, const Paths& paths, Settings& settings)
    : m_backend{Placement{}.backend}, m_local{paths}, m_machineStarts{loop, bootsAtOnce()},
      m_containerStarts{loop, 4 * bootsAtOnce()},
      m_pool{loop,
             m_microVms,
             paths,
             {[this] { return m_machineStarts.inside() > 0; },
              [this] { return availableMemory() > m_capacity.freeBytes + (1 << 30); }}},
      m_hosts{loop, paths}
{
    addSettings(settings);
}

std::uint64_t Fleet::availableMemory()
{
    constexpr std::string_view label = "MemAvailable:";
    const std::string figures = readFile("/proc/meminfo");
    return std::stoull(figures.substr(figures.find(label) + label.size())) << 10;
}

std::string Fleet::lackOfRoom(const std::string& host, unsigned capacity,
                              std::uint64_t freeBytes) const
{
    const std::string name = host.empty() ? "this computer" : host;
    if (runningOn(host) >= capacity)
        return name + " runs " + std::to_string(runningOn(host)) + ", which is its limit";
    if (freeBytes < m_capacity.freeBytes) {
        return name + " has " + std::to_string(freeBytes >> 20)
               + "MiB of memory free, and a start needs " + formatByteSize(m_capacity.freeBytes);
    }
    return {};
}

void Fleet::admit(const Request& request, const Progress& progress, const Admitted& done)
{
    const bool container = request.tier == "container";
    if (!request.host.empty() && request.host != localHostName) {
        admitElsewhere(request, {}, progress, done);
        return;
    }
    const std::string lack =
        lackOfRoom({}, request.isErrand ? UINT_MAX : m_capacity.sandboxes, availableMemory());
    if (lack.empty())
        queue(container ? m_containerStarts : m_machineStarts, {}, !request.isErrand, progress,
              done);
    else if (container || !request.host.empty())
        refuseForRoom({lack}, done);
    else
        admitElsewhere(request, {lack}, progress, done);
}

void Fleet::admitElsewhere(const Request& request, std::vector<std::string> refusals,
                           const Progress& progress, const Admitted& done)
{
    const bool isChosen = !request.host.empty();
    std::vector<Host*> candidates;
    try {
        candidates = isChosen ? std::vector{&m_hosts.require(request.host)} : m_hosts.all();
    } catch (const Error& unknown) {
        done({}, &unknown);
        return;
    }
    survey(candidates, [=, this](const std::vector<Survey>& surveys) mutable {
        const Survey* best = nullptr;
        for (const Survey& each : surveys) {
            const HostEntry& entry = each.host->entry;
            if (isChosen && !each.problem.empty()) {
                const Error away{ErrorCode::Unavailable, entry.name + ": " + each.problem};
                done({}, &away);
                return;
            }
            std::string lack = each.problem.empty()
                                   ? lackOfRoom(entry.name, entry.capacity, each.facts.freeBytes)
                                   : entry.name + " cannot be reached";
            if (lack.empty() && !isChosen && each.facts.emulatedKilohertz && !m_local.noKvm)
                lack = entry.name + " has no KVM, so only --host chooses it";
            if (!lack.empty())
                refusals.push_back(lack);
            else if (best == nullptr || each.facts.freeBytes > best->facts.freeBytes)
                best = &each;
        }
        if (best == nullptr)
            refuseForRoom(refusals, done);
        else
            queue(best->host->starts, best->host->entry.name, true, progress, done);
    });
}

void Fleet::queue(Turnstile& starts, const std::string& host, bool takesSeat,
                  const Progress& progress, const Admitted& done)
{
    const bool waits = starts.isFull();
    if (waits && &starts != &m_containerStarts) {
        progress("waiting for " + std::to_string(starts.inside() + starts.waiting())
                 + " other sandboxes to start");
    }
    starts.join([=, this, seat = takesSeat ? seatOn(host) : Seat{}](Turnstile::Pass turn) {
        // Those before it may have taken what was free.
        const std::string lack =
            waits && host.empty() ? lackOfRoom({}, UINT_MAX, availableMemory()) : "";
        if (lack.empty())
            done({{host, m_backend}, seat, std::move(turn)}, nullptr);
        else
            refuseForRoom({lack}, done);
    });
}

void Fleet::survey(const std::vector<Host*>& hosts,
                   const std::function<void(const std::vector<Survey>&)>& done)
{
    const auto surveys = std::make_shared<std::vector<Survey>>(hosts.size());
    const auto open = std::make_shared<std::size_t>(hosts.size());
    if (hosts.empty())
        done({});
    for (std::size_t index = 0; index < hosts.size(); ++index) {
        Survey& each = surveys->at(index);
        each.host = hosts[index];
        each.host->worker.run([&each] { each.facts = each.host->remote.examine(); },
                              [&each, surveys, open, done](const Error* failure) {
                                  if (failure != nullptr)
                                      each.problem = printable(failure->what());
                                  if (--*open == 0)
                                      done(*surveys);
                              });
    }
}

Fleet::Seat Fleet::seatOn(const std::string& host)
{
    // A seat's own copies do not count.
    return std::make_shared<Seat>(
        m_seats.try_emplace(host, std::make_shared<char>()).first->second);
}

std::size_t Fleet::runningOn(const std::string& host) const
{
    return m_seats.contains(host) ? static_cast<std::size_t>(m_seats.at(host).use_count() - 1) : 0;
}

std::size_t Fleet::queued() const
{
    std::size_t count = m_machineStarts.waiting() + m_containerStarts.waiting();
    for (const Host* host : m_hosts.all())
        count += host->starts.waiting();
    return count;
}

Runtime& Fleet::runtimeOf(const std::string& tier, const Placement& placement)
{
    if (tier == "container")
        return m_containers;
    if (Host* host = m_hosts.find(placement.host))
        return tier == "vm" ? host->vms : host->microVms;
    if (tier == "vm")
        return m_vms;
    if (placement.backend == Placement{}.backend)
        return m_pool;
    return placement.backend == "qemu-console" ? m_overConsole : m_cloudHypervisor;
}

Worker& Fleet::workerOf(const Placement& placement, Worker& local) const
{
    Host* host = m_hosts.find(placement.host);
    return host != nullptr ? host->worker : local;
}

} // namespace cordon
