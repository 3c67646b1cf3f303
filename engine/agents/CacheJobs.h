#pragma once

#include "engine/audit/Event.h"
#include "engine/image/Image.h"
#include "engine/rpc/Peer.h"

namespace cordon {

class ApiServer;
class AuditLog;

/// Runs jobs that change the cache, and records those that did, or failed. Jobs give up once the
/// last copy is gone, so that a stopping engine need not wait for a whole build.
class CacheJobs {
public:
    using Job = std::function<Json(const Progress&)>;

    CacheJobs(ApiServer& server, Loop& loop, Worker& worker, AuditLog& audit)
        : m_server{server}, m_loop{loop}, m_worker{worker}, m_audit{audit}
    {
    }

    /// `changedKey` names the member of the job's result that says whether it changed anything. It
    /// is null for a job that never does.
    void run(const Call& call, const Event& event, const char* changedKey, const Job& job) const;

private:
    ApiServer& m_server;
    Loop& m_loop;
    Worker& m_worker;
    AuditLog& m_audit;
    std::shared_ptr<char> m_served = std::make_shared<char>();
};

} // namespace cordon
