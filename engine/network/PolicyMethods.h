#pragma once

#include "engine/base/Paths.h"
#include "engine/policy/Policy.h"

#include <functional>
#include <memory>

namespace cordon {

class ApiServer;
class AuditLog;
class RuleStore;
class Worker;

struct SandboxPolicy {
    std::string id, projectKey;
    std::shared_ptr<const Policy> policy;
    Path workspace; ///< If empty, the caller's is used to explain a file.
};

/// Throws NotFound.
using SandboxPolicyLookup = std::function<SandboxPolicy(const std::string& nameOrId)>;

/// policy.check, policy.explain, policy.trust, rule.list and rule.remove.
void addPolicyMethods(ApiServer& api, Worker& worker, const Paths& paths, RuleStore& rules,
                      AuditLog& log, SandboxPolicyLookup lookUp);

} // namespace cordon
