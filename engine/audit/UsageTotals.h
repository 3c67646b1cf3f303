#pragma once

// Token totals, added up from the log's model.usage events.

#include "engine/base/Paths.h"

namespace cordon {

class ApiServer;
class AuditLog;
class Call;
class Logged;
class Worker;

/// Of a model.usage event, of every kind.
[[nodiscard]] std::uint64_t tokensOf(const Logged& usage);

/// Adds usage.list. `worker` and `log` must outlive the server.
void addUsageMethods(ApiServer& server, Worker& worker, AuditLog& log);

/// Answers a warden's usage.today with the tokens of every sandbox that bore this name today.
void tellTodaysUsage(const Call& call, Worker& worker, AuditLog& log, const std::string& sandbox);

} // namespace cordon
