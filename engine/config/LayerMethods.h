#pragma once

#include "engine/base/Paths.h"

namespace cordon {

class ApiServer;
class AuditLog;
class RuleStore;
class RuleUse;
class Worker;

/// policy.layers and policy.edit. What they are given must outlive the server.
void addLayerMethods(ApiServer& api, Worker& worker, const Paths& paths, const RuleStore& rules,
                     const RuleUse& use, AuditLog& log);

} // namespace cordon
