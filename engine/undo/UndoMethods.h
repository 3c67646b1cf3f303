#pragma once

#include "engine/base/Paths.h"

#include <functional>
#include <memory>

namespace cordon {

class ApiServer;
class AuditLog;
class Worker;

/// Keeps a sandbox, if it still exists, from running for as long as the result lives. Throws
/// Conflict if it runs. Called on the loop's thread.
using HoldSandbox =
    std::function<std::shared_ptr<void>(const std::string& sandboxId, bool mayBePaused)>;

/// Serves the changes.* methods, and finishes any undo or apply that was interrupted.
void addUndoMethods(ApiServer& server, Worker& worker, const Paths& paths, AuditLog& log,
                    const HoldSandbox& hold);

} // namespace cordon
