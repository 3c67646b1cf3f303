#pragma once

#include "engine/base/Paths.h"

namespace cordon {

class ApiServer;
class CacheJobs;
class Worker;

/// image.*.
void addImageMethods(ApiServer& server, const CacheJobs& jobs, Worker& worker, const Paths& paths);

} // namespace cordon
