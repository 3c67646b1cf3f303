#include "engine/audit/LogWriter.h"

#include "engine/audit/EventJson.h"
#include "engine/audit/Verify.h"
#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

/// The rows of `sandboxes` that one transaction changes.
class Counters {
public:
    struct Row {
        std::int64_t counter = 0;
        std::uint64_t report = 0;
    };

    explicit Counters(Database& database) : m_database{database} {}

    Row& of(const std::string& sandboxId)
    {
        const auto [place, isNew] = m_rows.try_emplace(sandboxId);
        if (isNew) {
            Query row =
                m_database.query("SELECT counter, report FROM sandboxes WHERE id = ?", sandboxId);
            if (row.next())
                place->second = {row.number(0), static_cast<std::uint64_t>(row.number(1))};
        }
        return place->second;
    }

    void save()
    {
        for (const auto& [id, row] : m_rows) {
            m_database.run("INSERT OR REPLACE INTO sandboxes VALUES (?, ?, ?)", id, row.counter,
                           static_cast<std::int64_t>(row.report));
        }
    }

private:
    Database& m_database;
    std::map<std::string, Row> m_rows;
};

MerkleTree signedTree(Database& database, const SigningKey& key)
{
    MerkleTree tree;
    if (const auto head = lastCheckpoint(database)) {
        skipTo(head->size, tree, database);
        if (tree.root() != head->root
            || !isSignedBy(key.publicKey(), head->message(), head->signature))
            throw Error{ErrorCode::Storage, "the log does not match its last checkpoint"};
    }
    for (const std::string table : {"events", "payloads", "tree"}) {
        if (database.run("SELECT max(seq) FROM " + table) > tree.size())
            throw Error{ErrorCode::Storage, "the log goes on past its last checkpoint"};
    }
    return tree;
}

Record recordOf(const Json& event)
{
    Record record{leafOf(event), randomBytes(saltBytes), payloadOf(event)};
    record.leaf.commitment = commitmentTo(record.salt, record.payload);
    return record;
}

} // namespace

LogWriter::LogWriter(const Paths& paths)
    : m_database{openLogForWriting(paths)}, m_key{loadAuditKey(paths)}
{
    try {
        m_tree = signedTree(m_database, m_key);
    } catch (const Error& error) {
        // The engine will not start, so this is the user's one chance to learn which event.
        const Verification found = verifyLog(paths);
        throw Error{ErrorCode::Storage, found.ok() ? error.what() : found.problem};
    }
}

LogWriter::Stored LogWriter::commit(const std::vector<TimedEvent>& events)
{
    Stored stored(events.size());
    if (events.empty())
        return stored;
    Transaction transaction{m_database};
    Counters counters{m_database};
    MerkleTree tree = m_tree;
    for (std::size_t index = 0; index < events.size(); ++index) {
        const auto& [event, time] = events[index];
        auto json = toJson(event, {tree.size() + 1, time, m_user});
        Record record = recordOf(*json);
        Counters::Row& sandbox = counters.of(record.leaf.sandboxId);
        Counters::Row& reporter = event.reporter.empty()
                                      ? sandbox
                                      : counters.of(record.leaf.sandboxId + '/' + event.reporter);
        if (event.reportNumber != 0 && event.reportNumber <= reporter.report)
            continue;
        reporter.report = std::max(reporter.report, event.reportNumber);
        record.leaf.counter = ++sandbox.counter;
        insertRecord(m_database, record, tree.append(record.leaf.hash()));
        stored[index] = std::move(json);
    }
    if (tree.size() == m_tree.size())
        return stored;
    counters.save();
    Checkpoint checkpoint{tree.size(), events.back().time, tree.root()};
    checkpoint.signature = m_key.sign(checkpoint.message());
    insertCheckpoint(m_database, checkpoint);
    transaction.commit();
    m_tree = std::move(tree);
    return stored;
}

} // namespace cordon
