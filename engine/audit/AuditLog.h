#pragma once

#include "engine/audit/Event.h"
#include "engine/base/JsonFwd.h"
#include "engine/base/Paths.h"
#include "engine/io/Loop.h"

namespace cordon {

/// The writing end of the audit log. Calls belong to the loop's thread, and so do callbacks;
/// SQLite runs on a thread of the log's own. For reading, see Queries.h.
class AuditLog {
public:
    /// Creates the log and its key on first use. Throws if either is damaged or missing later.
    AuditLog(Loop& loop, const Paths& paths, Clock clock = systemNow);
    AuditLog(const AuditLog&) = delete;
    AuditLog& operator=(const AuditLog&) = delete;
    /// Commits the rest. Callbacks no longer run.
    ~AuditLog();

    /// Callbacks run in order, once the event is durable, and never from inside this call. An
    /// event with one is committed at once; others wait for their group, within 100 ms.
    void append(Event event, Callback onCommitted = {});
    /// Runs `callback` once everything appended so far is durable.
    void whenCommitted(Callback callback);
    /// The same, but also runs it once a commit fails. For readers, who must not hang.
    void whenSettled(Callback callback);

    /// Adds a listener that sees each event once it is durable, before the event's own callback.
    void onEvent(std::function<void(const Json&)> listener);

    /// False while commits fail. The events are kept, and tried again until they are stored.
    [[nodiscard]] bool writable() const;

    [[nodiscard]] const Paths& paths() const;
    [[nodiscard]] TimePoint now() const;

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon
