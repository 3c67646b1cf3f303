#pragma once

namespace cordon {

class ApiServer;
class AuditLog;
class Worker;

/// The audit.* methods and the audit.event notification. Reads run on `worker`.
void addAuditMethods(ApiServer& server, Worker& worker, AuditLog& log);

} // namespace cordon
