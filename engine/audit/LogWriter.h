#pragma once

#include "engine/audit/Event.h"
#include "engine/audit/Store.h"
#include "engine/base/JsonFwd.h"

namespace cordon {

struct TimedEvent {
    Event event;
    TimePoint time;
};

/// Adds events to the stored log. Calls block, and belong to one thread at a time.
class LogWriter {
public:
    using Stored = std::vector<std::shared_ptr<const Json>>;

    /// Reads a few rows, however long the log. Throws unless they match the last checkpoint, so
    /// that nothing altered is ever signed.
    explicit LogWriter(const Paths& paths);

    /// Stores the events and a checkpoint durably, or throws and stores nothing. The result has an
    /// entry for each event, which is null if the event was already reported.
    Stored commit(const std::vector<TimedEvent>& events);

private:
    Database m_database;
    SigningKey m_key;
    MerkleTree m_tree;
    std::string m_user = currentUserName();
};

} // namespace cordon
