#include "engine/audit/Store.h"

#include "engine/base/Error.h"

#include <fcntl.h>

namespace cordon {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t formatVersion = 1;

// Events, payloads and the tree are kept apart, so that rows of the first two can be deleted while
// the remaining events stay provable.
constexpr const char* schema = R"(
CREATE TABLE signer (public_key BLOB NOT NULL) STRICT;
CREATE TABLE events (
    seq INTEGER PRIMARY KEY, time INTEGER NOT NULL,
    sandbox_id TEXT NOT NULL, sandbox_name TEXT NOT NULL, project TEXT NOT NULL,
    counter INTEGER NOT NULL, source TEXT NOT NULL, action TEXT NOT NULL, result TEXT NOT NULL,
    violation TEXT NOT NULL, commitment BLOB NOT NULL) STRICT;
CREATE TABLE payloads (seq INTEGER PRIMARY KEY, salt BLOB NOT NULL, payload ANY NOT NULL) STRICT;
CREATE TABLE tree (seq INTEGER PRIMARY KEY, hashes BLOB NOT NULL) STRICT;
CREATE TABLE checkpoints (
    size INTEGER PRIMARY KEY, time INTEGER NOT NULL, root BLOB NOT NULL,
    signature BLOB NOT NULL) STRICT;
CREATE TABLE sandboxes (
    id TEXT PRIMARY KEY, counter INTEGER NOT NULL, report INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX events_time ON events (time);
CREATE INDEX events_sandbox_id ON events (sandbox_id);
CREATE INDEX events_sandbox_name ON events (sandbox_name);
CREATE INDEX events_project ON events (project);
CREATE INDEX events_source ON events (source);
CREATE INDEX events_action ON events (action);
CREATE INDEX events_result ON events (result);
CREATE INDEX events_violations ON events (seq) WHERE violation <> '';
)";

std::int64_t millisecondsOf(TimePoint time)
{
    return time.time_since_epoch().count();
}

/// 0 for a database that is still empty.
std::int64_t readableVersion(Database& database, const Paths& paths)
{
    const std::int64_t version = database.run("PRAGMA user_version");
    if (version > formatVersion) {
        throw Error{ErrorCode::Unsupported,
                    auditDatabaseFile(paths).string() + " has format version "
                        + std::to_string(version)
                        + ", which this Cordon cannot read; upgrade Cordon"};
    }
    return version;
}

// The key is made after the tables and before it is named in them. So a crash at any step can be
// resumed, and a key without tables always means that a log was lost.
void requireNoKey(const Paths& paths)
{
    if (fs::exists(auditKeyFile(paths))) {
        throw Error{ErrorCode::Storage, auditDatabaseFile(paths).string()
                                            + " is missing or empty, though its key is there"};
    }
}

void createTables(Database& database)
{
    Transaction transaction{database};
    database.execute(schema);
    database.execute("PRAGMA user_version = " + std::to_string(formatVersion));
    transaction.commit();
}

void adoptKey(Database& database, const Paths& paths)
{
    if (!fs::exists(auditKeyFile(paths)))
        SigningKey::generate().save(auditKeyFile(paths));
    database.run("INSERT INTO signer VALUES (?)", Blob{loadAuditKey(paths).publicKey()});
}

void requireOwnKey(Database& database, const Paths& paths)
{
    const std::string key = loadAuditKey(paths).publicKey();
    if (database.run("SELECT 1 FROM signer WHERE public_key = ?", Blob{key}) == 0) {
        throw Error{ErrorCode::Storage,
                    auditKeyFile(paths).string() + " is not the key that signed the log"};
    }
}

} // namespace

Path auditFolder(const Paths& paths)
{
    return paths.data / "audit";
}

Path auditDatabaseFile(const Paths& paths)
{
    return auditFolder(paths) / "log.db";
}

Path auditKeyFile(const Paths& paths)
{
    return auditFolder(paths) / "signing-key.pem";
}

SigningKey loadAuditKey(const Paths& paths)
{
    const Path file = auditKeyFile(paths);
    if (!fs::exists(file))
        throw Error{ErrorCode::Storage, "the signing key " + file.string() + " is missing"};
    return SigningKey::load(file);
}

Database openLogForWriting(const Paths& paths)
{
    makePrivateFolder(paths.data);
    makePrivateFolder(auditFolder(paths));
    const Path file = auditDatabaseFile(paths);
    // Checked before SQLite sees the file: it deletes the WAL of an empty database.
    if (!fs::exists(file) || fs::is_empty(file)) {
        requireNoKey(paths);
        const Fd created = openFile(file, O_WRONLY | O_CREAT, 0600);
    }
    Database database{file, Database::Access::Write};
    const bool empty = readableVersion(database, paths) == 0;
    if (empty)
        requireNoKey(paths);
    // Without secure_delete, moving a row leaves a copy that no later erasure would reach.
    database.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                     "PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216");
    if (empty)
        createTables(database);
    if (database.run("SELECT EXISTS (SELECT 1 FROM signer) OR EXISTS (SELECT 1 FROM events)") == 0)
        adoptKey(database, paths);
    requireOwnKey(database, paths);
    return database;
}

Database openLogSnapshot(const Paths& paths)
{
    Database database{auditDatabaseFile(paths), Database::Access::Read};
    database.execute("BEGIN");
    readableVersion(database, paths); // The first read fixes the snapshot.
    return database;
}

std::string selectRecords()
{
    return "SELECT seq, time, sandbox_id, sandbox_name, project, counter, source, action, result,"
           " violation, commitment, salt, payload FROM events LEFT JOIN payloads USING (seq) ";
}

Record recordAt(const Query& row)
{
    return {.leaf = {.seq = row.number(0),
                     .time = TimePoint{Duration{row.number(1)}},
                     .sandboxId = row.bytes(2),
                     .sandboxName = row.bytes(3),
                     .project = row.bytes(4),
                     .counter = row.number(5),
                     .source = row.bytes(6),
                     .action = row.bytes(7),
                     .result = row.bytes(8),
                     .violation = row.bytes(9),
                     .commitment = row.bytes(10)},
            .salt = row.bytes(11),
            .payload = row.bytes(12)};
}

void insertRecord(Database& database, const Record& record, std::string_view hashes)
{
    const Leaf& leaf = record.leaf;
    database.run("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", leaf.seq,
                 millisecondsOf(leaf.time), leaf.sandboxId, leaf.sandboxName, leaf.project,
                 leaf.counter, leaf.source, leaf.action, leaf.result, leaf.violation,
                 Blob{leaf.commitment});
    database.run("INSERT INTO payloads VALUES (?, ?, ?)", leaf.seq, Blob{record.salt},
                 record.payload);
    database.run("INSERT INTO tree VALUES (?, ?)", leaf.seq, Blob{hashes});
}

std::string selectCheckpoints()
{
    return "SELECT size, time, root, signature FROM checkpoints ";
}

Checkpoint checkpointAt(const Query& row)
{
    return {row.number(0), TimePoint{Duration{row.number(1)}}, row.bytes(2), row.bytes(3)};
}

std::optional<Checkpoint> lastCheckpoint(Database& database)
{
    Query row = database.query(selectCheckpoints() + "ORDER BY size DESC LIMIT 1");
    return row.next() ? std::optional{checkpointAt(row)} : std::nullopt;
}

void insertCheckpoint(Database& database, const Checkpoint& checkpoint)
{
    database.run("INSERT INTO checkpoints VALUES (?, ?, ?, ?)", checkpoint.size,
                 millisecondsOf(checkpoint.time), Blob{checkpoint.root},
                 Blob{checkpoint.signature});
}

std::vector<std::string> skipTo(std::int64_t size, MerkleTree& tree, Database& database)
{
    std::vector<std::string> added;
    for (const Subtree subtree : subtreesBetween(tree.size(), size)) {
        Query row = database.query("SELECT hashes FROM tree WHERE seq = ?", subtree.end);
        const std::string hashes = row.next() ? row.bytes(0) : "";
        const std::size_t offset = static_cast<std::size_t>(subtree.level) * hashBytes;
        if (hashes.size() < offset + hashBytes) {
            throw Error{ErrorCode::Storage,
                        "the hashes of event " + std::to_string(subtree.end) + " are missing"};
        }
        tree.append(added.emplace_back(hashes.substr(offset, hashBytes)), subtree.level);
    }
    return added;
}

Selection::Selection(Database& database, std::string sandbox) : value{std::move(sandbox)}
{
    if (value.empty())
        condition = "? = ''";
    else if (database.run("SELECT 1 FROM events WHERE sandbox_id = ? LIMIT 1", value) != 0)
        condition = "sandbox_id = ?";
    else
        condition = "sandbox_name = ?";
}

} // namespace cordon
