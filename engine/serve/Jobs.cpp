#include "engine/serve/Jobs.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"
#include "engine/wire/Protocol.h"

#include <algorithm>

namespace cordon {

Jobs::Job& Jobs::add(const Leases::Lease& lease, const Order& order)
{
    const std::scoped_lock lock{m_mutex};
    if (m_jobs.size() - m_ended.size() == maxRunning)
        throw Error{ErrorCode::Conflict, "192 commands are running already"};
    const int id = ++m_lastId;
    Job& job = m_jobs[id] = {id, lease.name, order, systemNow()};
    if (!order.takesInput)
        job.controls->endInput();
    return job;
}

void Jobs::log(Job& job, std::string_view bytes)
{
    const std::scoped_lock lock{m_mutex};
    job.log += bytes;
    if (job.log.size() > 2 * maxLogBytes) {
        job.logStart += job.log.size() - maxLogBytes;
        job.log.erase(0, job.log.size() - maxLogBytes);
    }
}

void Jobs::finish(Job& job, std::optional<int> status)
{
    const std::scoped_lock lock{m_mutex};
    job.endedAt = systemNow();
    job.status = status;
    m_ended.push_back(job.id);
    if (m_ended.size() <= maxEnded)
        return;
    // A client may come for a log long after, with many short commands between.
    auto oldest = std::ranges::find_if(m_ended.begin(), m_ended.end() - 1,
                                       [this](int id) { return !m_jobs.at(id).order.keepsLog; });
    oldest = oldest == m_ended.end() - 1 ? m_ended.begin() : oldest;
    m_jobs.erase(*oldest);
    m_ended.erase(oldest);
}

GuestCommand::Result Jobs::run(const Leases::Lease& lease, const Order& order,
                               const Handlers& handlers)
{
    std::vector<std::string> words = order.words;
    const bool inHome = order.folder == "~" || order.folder.starts_with("~/");
    const std::string folder = inHome ? guestHome + order.folder.substr(1) : order.folder;
    if (!folder.empty())
        words.insert(words.begin(), {"env", "--chdir=" + folder, "--"});
    Leases::Texts variables = order.variables;
    variables.insert(lease.terms.variables.begin(), lease.terms.variables.end());

    Job& job = add(lease, order);
    std::optional<int> status;
    const std::shared_ptr<void> atEnd{nullptr, [&](void*) { finish(job, status); }};
    const auto onOutput = [&](GuestCommand::Stream stream, std::string_view bytes) {
        order.keepsLog ? log(job, bytes) : handlers.onOutput(stream, bytes);
    };
    auto result = m_leases.sandboxes().run(
        lease.label, words,
        {.timeout = order.timeout > Duration{} ? order.timeout : std::chrono::years{1},
         .controls = job.controls.get(),
         .onStart = std::bind_front(handlers.onStart, job.id),
         .onOutput = onOutput,
         .onTick = handlers.onTick},
        variables);
    status = result.status;
    return result;
}

Jobs::Job Jobs::find(const Leases::Lease& lease, const std::string& id)
{
    const std::scoped_lock lock{m_mutex};
    for (const auto& [number, job] : m_jobs) {
        if (std::to_string(number) == id && job.sandbox == lease.name)
            return job;
    }
    throw Error{ErrorCode::NotFound, "there is no command " + printable(id)};
}

std::shared_ptr<CommandControls> Jobs::controlsOf(const Leases::Lease& lease, const std::string& id)
{
    const Job job = find(lease, id);
    if (job.endedAt)
        throw Error{ErrorCode::NotFound, "the command " + id + " has ended"};
    return job.controls;
}

std::vector<Jobs::Job> Jobs::runningIn(const Leases::Lease& lease)
{
    const std::scoped_lock lock{m_mutex};
    std::vector<Job> running;
    for (const auto& [id, job] : m_jobs) {
        if (job.sandbox == lease.name && !job.endedAt)
            running.push_back(job);
    }
    return running;
}

} // namespace cordon
