#pragma once

#include "engine/base/Paths.h"

namespace cordon {

class ApiServer;
class AuditLog;
class Loop;
class Worker;

/// image.build, agent.list and agent.update. A build holds one of the worker's threads for
/// minutes, and goes on if its caller leaves. Destroying the server ends it at its next step.
void addSetupMethods(ApiServer& server, Loop& loop, Worker& worker, const Paths& paths,
                     AuditLog& audit);

} // namespace cordon
