#pragma once

#include "engine/base/Paths.h"

#include <functional>

namespace cordon {

class ApiServer;
class AuditLog;
class Worker;

/// Serves changes.list and changes.undo, and finishes any undo that was interrupted. `isRunning`
/// is called on the loop's thread, and is false for a sandbox that is paused, stopped or gone.
void addUndoMethods(ApiServer& server, Worker& worker, const Paths& paths, AuditLog& log,
                    std::function<bool(const std::string& sandboxId)> isRunning);

} // namespace cordon
