#include "engine/audit/Verify.h"

#include "engine/audit/Store.h"
#include "engine/base/Error.h"

namespace cordon {
namespace {

[[noreturn]] void fail(std::int64_t seq, const std::string& what)
{
    throw Error{ErrorCode::Storage, "event " + std::to_string(seq) + ' ' + what};
}

/// Walks the events and the checkpoints side by side, and throws at the first problem.
class LogCheck {
public:
    LogCheck(Database& database, Verification& result) : m_database{database}, m_result{result} {}

    void run()
    {
        Query events = m_database.query(selectRecords() + "ORDER BY seq");
        Query checkpoints = m_database.query(selectCheckpoints() + "ORDER BY size");
        while (checkpoints.next()) {
            const Checkpoint checkpoint = checkpointAt(checkpoints);
            const std::int64_t first = m_tree.size() + 1;
            while (m_tree.size() < checkpoint.size) {
                if (!events.next())
                    fail(m_tree.size() + 1, "was removed");
                checkEvent(recordAt(events));
            }
            checkCheckpoint(checkpoint, first);
            m_result.events = m_tree.size();
        }
        if (events.next())
            fail(events.number(0), "was inserted: no checkpoint covers it");
        checkLeftovers();
    }

private:
    void checkEvent(const Record& record)
    {
        const Leaf& leaf = record.leaf;
        const std::int64_t seq = m_tree.size() + 1;
        if (leaf.seq < seq)
            fail(leaf.seq, "was inserted");
        if (leaf.seq > seq)
            fail(seq, "was removed");
        if (record.payload.empty())
            fail(seq, "has lost its content");
        if (commitmentTo(record.salt, record.payload) != leaf.commitment)
            fail(seq, "was changed");
        Query stored = m_database.query("SELECT hashes FROM tree WHERE seq = ?", seq);
        if (!stored.next() || stored.bytes(0) != m_tree.append(leaf.hash()))
            fail(seq, "was changed, moved or inserted");
        if (leaf.counter != ++m_counters[leaf.sandboxId])
            fail(seq, "breaks the numbering of its sandbox's events");
    }

    /// Hashes can be recomputed by anyone; only the signature cannot.
    void checkCheckpoint(const Checkpoint& checkpoint, std::int64_t first)
    {
        if (!isSignedBy(m_result.signer, checkpoint.message(), checkpoint.signature))
            fail(first, "is under a checkpoint that this machine's key did not sign");
        if (checkpoint.root == m_tree.root())
            return;
        const std::string range = "or a later one up to " + std::to_string(checkpoint.size) + ' ';
        fail(first, (first < checkpoint.size ? range : "") + "does not match its checkpoint");
    }

    void checkLeftovers()
    {
        for (const std::string table : {"payloads", "tree"}) {
            if (m_database.run("SELECT max(seq) FROM " + table) > m_tree.size())
                fail(m_tree.size() + 1, "was removed");
        }
        Query sandboxes = m_database.query("SELECT id, counter FROM sandboxes");
        while (sandboxes.next()) {
            if (sandboxes.number(1) > m_counters[sandboxes.bytes(0)])
                fail(m_tree.size() + 1, "was removed");
        }
        for (const auto& [id, counter] : m_counters) {
            if (m_database.run("SELECT counter FROM sandboxes WHERE id = ?", id) != counter)
                throw Error{ErrorCode::Storage, "a sandbox's count of events was changed"};
        }
        // An altered index would hide events from listings while every row stayed whole.
        Query integrity = m_database.query("PRAGMA integrity_check(1)");
        if (integrity.next() && integrity.bytes(0) != "ok")
            throw Error{ErrorCode::Storage, "the database is damaged: " + integrity.bytes(0)};
    }

    Database& m_database;
    Verification& m_result;
    MerkleTree m_tree;
    std::map<std::string, std::int64_t> m_counters;
};

} // namespace

Verification verifyLog(const Paths& paths)
{
    Verification result;
    try {
        result.signer = loadAuditKey(paths).publicKey();
        Database database = openLogSnapshot(paths);
        LogCheck{database, result}.run();
    } catch (const Error& error) {
        if (error.code() != ErrorCode::Storage)
            throw;
        result.problem = error.what();
    }
    return result;
}

} // namespace cordon
