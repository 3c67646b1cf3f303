#pragma once

#include "engine/base/Paths.h"

namespace cordon {

class ApiServer;
class CacheJobs;

/// agent.list and agent.update.
void addAgentMethods(ApiServer& server, const CacheJobs& jobs, const Paths& paths);

} // namespace cordon
