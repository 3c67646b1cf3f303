#include "engine/agents/CacheJobs.h"

#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"

#include <atomic>

namespace cordon {

void CacheJobs::run(const Call& call, const Event& event, const char* changedKey,
                    const Job& job) const
{
    const auto result = std::make_shared<Json>();
    const auto abandoned = std::make_shared<std::atomic<bool>>();
    if (call.params().value("while_connected", false))
        m_server.whenClosed(call, [abandoned] { *abandoned = true; });
    const Progress progress = [&loop = m_loop, served = std::weak_ptr{m_served}, abandoned,
                               call](const std::string& step) {
        if (*abandoned)
            throw Error{ErrorCode::Unavailable, "it was cancelled"};
        if (served.expired())
            throw Error{ErrorCode::Unavailable, "the engine is stopping"};
        loop.post([call, step] { call.progress(step); });
    };
    m_worker.run([=] { *result = job(progress); },
                 [=, &audit = m_audit](const Error* failure) {
                     Event outcome = event;
                     if (failure != nullptr) {
                         outcome.result = ResultStatus::Failed;
                         outcome.output = failure->what();
                         audit.append(outcome, [call, error = *failure] { call.fail(error); });
                     } else if (changedKey != nullptr && result->at(changedKey).get<bool>()) {
                         outcome.inputParams = dumpJson(*result);
                         audit.append(outcome, [call, result] { call.reply(*result); });
                     } else {
                         call.reply(*result);
                     }
                 });
}

} // namespace cordon
