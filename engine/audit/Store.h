#pragma once

// The log's files and tables, for its writer and its readers.

#include "engine/audit/Database.h"
#include "engine/audit/MerkleTree.h"
#include "engine/audit/Record.h"
#include "engine/base/Paths.h"
#include "engine/crypto/Ed25519.h"

#include <optional>

namespace cordon {

[[nodiscard]] Path auditFolder(const Paths& paths);
[[nodiscard]] Path auditDatabaseFile(const Paths& paths);
[[nodiscard]] Path auditKeyFile(const Paths& paths);

/// The key that signs checkpoints, exports and approvals. Throws if it is missing.
[[nodiscard]] SigningKey loadAuditKey(const Paths& paths);

/// The one connection that writes. Creates the log and its key if neither exists, and throws if
/// only one does, or they do not belong together.
[[nodiscard]] Database openLogForWriting(const Paths& paths);
/// A connection that sees the log as it is now, whatever is committed later.
[[nodiscard]] Database openLogSnapshot(const Paths& paths);

/// Starts a statement whose rows recordAt() reads. A missing payload reads as empty.
[[nodiscard]] std::string selectRecords();
[[nodiscard]] Record recordAt(const Query& row);
/// `hashes` is what MerkleTree::append returned for the record's leaf.
void insertRecord(Database& database, const Record& record, std::string_view hashes);

/// Starts a statement whose rows checkpointAt() reads.
[[nodiscard]] std::string selectCheckpoints();
[[nodiscard]] Checkpoint checkpointAt(const Query& row);
[[nodiscard]] std::optional<Checkpoint> lastCheckpoint(Database& database);
void insertCheckpoint(Database& database, const Checkpoint& checkpoint);

/// Grows the tree to `size` leaves from the stored hashes, reading a few rows however far that
/// is. Returns the hashes that it added.
std::vector<std::string> skipTo(std::int64_t size, MerkleTree& tree, Database& database);

/// The events of one sandbox, or all of them, as a condition with one parameter.
struct Selection {
    /// `sandbox` is an id or a name, or empty for all. A name selects every sandbox that bore it.
    Selection(Database& database, std::string sandbox);

    std::string value;
    std::string condition;
};

} // namespace cordon
