#include "engine/fleet/Pool.h"

#include "engine/base/Text.h"

#include <poll.h>
#include <spdlog/spdlog.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

/// So that a refill does not slow the start that caused it.
constexpr Duration refillDelay{1000};
constexpr Duration checkInterval{5000};

bool haveOneShape(const GuestSpec& one, const GuestSpec& other)
{
    return one.image.folder == other.image.folder && one.agentDisk == other.agentDisk
           && one.memoryBytes == other.memoryBytes && one.cpus == other.cpus
           && one.diskBytes == other.diskBytes;
}

/// What poll() says of a link. A guest speaks first once it has booted.
short stateOf(const Fd& link, int timeoutMs = 0)
{
    pollfd state{link.get(), POLLIN, 0};
    poll(&state, 1, timeoutMs);
    return state.revents;
}

} // namespace

Pool::Pool(Loop& loop, Runtime& machines, Paths paths, Host host)
    : m_loop{loop}, m_machines{machines}, m_paths{std::move(paths)}, m_host{std::move(host)}
{
    std::error_code none;
    for (const auto& entry : fs::directory_iterator{m_paths.data / "pool", none})
        work([this, id = entry.path().filename()] { discard(id); });
}

Pool::~Pool()
{
    m_closing = true;
    m_worker.reset();
    for (const Spare& spare : m_spares) {
        try {
            discard(spare.spec.folder.filename());
        } catch (const std::exception& error) {
            spdlog::error("the pool: {}", error.what());
        }
    }
}

void Pool::configure(const Settings& settings)
{
    m_settings = settings;
    tend();
}

std::size_t Pool::ready()
{
    const std::lock_guard lock{m_mutex};
    return m_spares.size();
}

StartedGuest Pool::start(const GuestSpec& spec, const Progress& progress)
{
    if (exists(spec.folder / diskFileName) || !spec.mayBePooled)
        return m_machines.start(spec, progress);
    m_loop.post(m_lifetime.guard([this, spec] { noteStart(spec); }));
    std::optional<Spare> spare = take(spec);
    if (!spare)
        return m_machines.start(spec, progress);
    fs::rename(spare->spec.folder / diskFileName, spec.folder / diskFileName);
    for (const Path& folder : {spare->spec.folder, spare->spec.socketFolder})
        removeTree(folder);
    spare->guest.ref.folder = spec.folder;
    spare->guest.fromPool = true;
    return std::move(spare->guest);
}

std::optional<Pool::Spare> Pool::take(const GuestSpec& shape)
{
    const std::lock_guard lock{m_mutex};
    const auto found = std::ranges::find_if(m_spares, [&shape](const Spare& spare) {
        return haveOneShape(spare.spec, shape) && stateOf(spare.guest.link) == POLLIN;
    });
    if (found == m_spares.end())
        return std::nullopt;
    Spare spare = std::move(*found);
    m_spares.erase(found);
    return spare;
}

void Pool::noteStart(const GuestSpec& shape)
{
    m_latest.push_front(shape);
    m_lastStart = systemNow();
    m_timer.start(refillDelay, [this] { tend(); });
}

void Pool::tend()
{
    const bool isIdle = std::chrono::abs(systemNow() - m_lastStart) >= m_settings.idle;
    if (!m_latest.empty())
        m_latest.resize(isIdle || !m_host.hasMemoryToSpare() ? 0 : m_settings.size,
                        m_latest.front());
    if (m_working)
        return;

    std::deque<GuestSpec> missing = m_latest;
    const std::lock_guard lock{m_mutex};
    for (auto spare = m_spares.begin(); spare != m_spares.end(); ++spare) {
        const auto wanted = std::ranges::find_if(
            missing, [&](const GuestSpec& shape) { return haveOneShape(spare->spec, shape); });
        if (wanted == missing.end() || stateOf(spare->guest.link) != POLLIN) {
            work([this, id = spare->spec.folder.filename()] { discard(id); });
            m_spares.erase(spare);
            return;
        }
        missing.erase(wanted);
    }
    const bool mustWait = m_host.isBusy() || systemNow() - m_lastStart < refillDelay;
    if (!missing.empty() && !mustWait)
        work([this, shape = missing.front()] { boot(shape); });
    else if (!m_latest.empty())
        m_timer.start(missing.empty() ? std::min(checkInterval, m_settings.idle) : refillDelay,
                      [this] { tend(); });
}

void Pool::work(Callback job)
{
    m_working = true;
    m_worker->run(std::move(job), [this](const Error* failure) {
        m_working = false;
        // It is tried again only after another start.
        if (failure != nullptr) {
            spdlog::error("the pool: {}", failure->what());
            m_latest.clear();
        }
        tend();
    });
}

void Pool::boot(GuestSpec spec)
{
    constexpr int stepMs = 50;
    constexpr int maxSteps = 120'000 / stepMs;
    const std::string id = randomHex(6);
    spec.name = guestNameFor(id);
    spec.folder = makePrivateFolder(m_paths.data / "pool" / id);
    spec.socketFolder = makePrivateFolder(m_paths.socketFolder() / id);
    spec.spare = true;
    try {
        StartedGuest guest = m_machines.start(spec, [](const std::string&) {});
        for (int step = 0; step < maxSteps && !m_closing && stateOf(guest.link, stepMs) == 0;)
            ++step;
        if (!m_closing && stateOf(guest.link) != POLLIN)
            throw Error{ErrorCode::Hypervisor, "a guest did not boot"};
        const std::lock_guard lock{m_mutex};
        m_spares.push_back({std::move(spec), std::move(guest)});
    } catch (...) {
        discard(id);
        throw;
    }
}

void Pool::discard(const std::string& id)
{
    m_machines.destroy({guestNameFor(id)});
    removeTree(m_paths.socketFolder() / id);
    removeTree(m_paths.data / "pool" / id);
}

} // namespace cordon
