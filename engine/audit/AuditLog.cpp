#include "engine/audit/AuditLog.h"

#include "engine/audit/LogWriter.h"

#include <spdlog/spdlog.h>

#include <deque>

namespace cordon {
namespace {

constexpr Duration groupInterval{25};
constexpr Duration retryInterval{250};
/// Bounds the time that one commit takes, and that its listeners then keep the loop.
constexpr std::size_t maxGroupEvents = 2048;

/// Events that are committed together. While the writer has it, the loop leaves it alone.
struct Group {
    std::vector<TimedEvent> events;
    /// Each with the number of this group's events that precede it.
    std::vector<std::pair<std::size_t, Callback>> callbacks;
    std::optional<LogWriter::Stored> stored;
};

LogWriter openWriter(const Paths& paths)
{
    try {
        return LogWriter{paths};
    } catch (const Error& error) {
        std::string message = std::string{"cannot open the audit log: "} + error.what();
        if (error.code() == ErrorCode::Storage) {
            message += "; restore " + auditFolder(paths).string()
                       + " from a backup, or move that folder away to begin a new log";
        }
        throw Error{error.code(), message};
    }
}

/// One failing callback must not cost the others their turn.
void runAlone(const Callback& callback)
{
    try {
        callback();
    } catch (const std::exception& error) {
        spdlog::error("after an audit commit: {}", error.what());
    }
}

} // namespace

class AuditLog::State {
public:
    State(Loop& loop, const Paths& where, Clock source)
        : paths{where}, clock{std::move(source)}, m_writer{openWriter(where)}, m_timer{loop},
          m_worker{std::in_place, loop, 1}
    {
    }

    ~State()
    {
        m_worker.reset();
        try {
            for (const auto& group : m_groups) {
                if (!group->stored)
                    m_writer.commit(group->events);
            }
        } catch (const std::exception& error) {
            spdlog::critical("the last audit events are lost: {}", error.what());
        }
    }

    void add(Event event)
    {
        openGroup().events.push_back({std::move(event), clock()});
        if (!m_timer.active())
            schedule(groupInterval);
    }

    void await(Callback callback)
    {
        Group& group = openGroup();
        group.callbacks.emplace_back(group.events.size(), std::move(callback));
        if (group.callbacks.size() == 1)
            schedule(Duration::zero());
    }

    void awaitOrFail(Callback callback)
    {
        const std::uint64_t number = ++m_lastReader;
        m_readers.emplace(number, std::move(callback));
        await([this, number] {
            if (const auto reader = m_readers.extract(number))
                reader.mapped()();
        });
    }

    const Paths paths;
    const Clock clock;
    std::deque<std::function<void(const Json&)>> listeners;
    bool writable = true;

private:
    Group& openGroup()
    {
        const std::size_t taken = m_writing ? 1 : 0;
        if (m_groups.size() == taken || m_groups.back()->events.size() >= maxGroupEvents)
            m_groups.push_back(std::make_shared<Group>());
        return *m_groups.back();
    }

    /// During a commit or a wait to retry, the next one is already taken care of.
    void schedule(Duration delay)
    {
        if (!m_writing && writable)
            m_timer.start(delay, [this] { write(); });
    }

    void write()
    {
        m_timer.cancel();
        m_writing = true;
        m_worker->run(
            [this, group = m_groups.front()] { group->stored = m_writer.commit(group->events); },
            [this](const Error* failure) {
                m_writing = false;
                if (failure != nullptr)
                    retry(*failure);
                else
                    finish();
            });
    }

    void retry(const Error& failure)
    {
        if (std::exchange(writable, false))
            spdlog::error("cannot write the audit log, so gated actions wait: {}", failure.what());
        m_timer.start(retryInterval, [this] { write(); });
        const auto alive = m_lifetime.token();
        for (const auto& [number, reader] : std::exchange(m_readers, {})) {
            if (!alive.expired())
                runAlone(reader);
        }
    }

    void finish()
    {
        if (!std::exchange(writable, true))
            spdlog::info("the audit log can be written again");
        const auto group = std::move(m_groups.front());
        m_groups.pop_front();
        // What gathered during this commit has waited long enough.
        if (!m_groups.empty())
            write();
        announce(*group);
    }

    void announce(const Group& group)
    {
        const auto alive = m_lifetime.token();
        std::size_t next = 0;
        const auto announceUpTo = [&](std::size_t end) {
            for (; next < end; ++next) {
                const auto& event = (*group.stored)[next];
                for (std::size_t at = 0; event && !alive.expired() && at < listeners.size(); ++at)
                    runAlone([&] { listeners[at](*event); });
            }
        };
        for (const auto& [position, callback] : group.callbacks) {
            announceUpTo(position);
            if (!alive.expired())
                runAlone(callback);
        }
        announceUpTo(group.events.size());
    }

    LogWriter m_writer;
    std::deque<std::shared_ptr<Group>> m_groups;
    std::map<std::uint64_t, Callback> m_readers;
    std::uint64_t m_lastReader = 0;
    bool m_writing = false; // The first group.
    Timer m_timer;
    std::optional<Worker> m_worker;
    Lifetime m_lifetime;
};

AuditLog::AuditLog(Loop& loop, const Paths& paths, Clock clock)
    : m_state{std::make_unique<State>(loop, paths, std::move(clock))}
{
}

AuditLog::~AuditLog() = default;

void AuditLog::append(Event event, Callback onCommitted)
{
    m_state->add(std::move(event));
    if (onCommitted)
        m_state->await(std::move(onCommitted));
}

void AuditLog::whenCommitted(Callback callback)
{
    m_state->await(std::move(callback));
}

void AuditLog::whenSettled(Callback callback)
{
    m_state->awaitOrFail(std::move(callback));
}

void AuditLog::onEvent(std::function<void(const Json&)> listener)
{
    m_state->listeners.push_back(std::move(listener));
}

bool AuditLog::writable() const
{
    return m_state->writable;
}

const Paths& AuditLog::paths() const
{
    return m_state->paths;
}

TimePoint AuditLog::now() const
{
    return m_state->clock();
}

} // namespace cordon
