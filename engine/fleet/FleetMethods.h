#pragma once

#include <functional>
#include <string>
#include <vector>

namespace cordon {

class ApiServer;
class AuditLog;
class Fleet;

/// The names of the sandboxes whose disks are on a host.
using SandboxesOn = std::function<std::vector<std::string>(const std::string& host)>;

/// pool.status and host.*.
void addFleetMethods(ApiServer& api, Fleet& fleet, AuditLog& audit, const SandboxesOn& sandboxesOn);

} // namespace cordon
