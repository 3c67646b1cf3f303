#pragma once

namespace cordon {

class ApiServer;
class Sandboxes;

/// snapshot.* and sandbox.fork.
void addSnapshotMethods(ApiServer& api, Sandboxes& sandboxes);

/// disk.prune.
void addPruneMethod(ApiServer& api, Sandboxes& sandboxes);

} // namespace cordon
