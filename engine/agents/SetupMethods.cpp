#include "engine/agents/SetupMethods.h"

#include "engine/agents/AgentPolicy.h"
#include "engine/agents/Agents.h"
#include "engine/api/ApiServer.h"
#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Text.h"

#include <atomic>

namespace cordon {
namespace {

/// Runs jobs that fill the cache, and records those that changed it or failed.
class Jobs {
public:
    using Job = std::function<Json(const Progress&)>;

    Jobs(ApiServer& server, Loop& loop, Worker& worker, AuditLog& audit)
        : m_server{server}, m_loop{loop}, m_worker{worker}, m_audit{audit}
    {
    }

    /// `changedKey` names the member of the job's result that says whether it changed anything.
    void run(const Call& call, const Event& event, const char* changedKey, const Job& job) const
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
                         if (failure != nullptr)
                             recordFailure(audit, call, event, *failure);
                         else if (result->at(changedKey).get<bool>())
                             recordSuccess(audit, call, event, *result);
                         else
                             call.reply(*result);
                     });
    }

private:
    static void recordFailure(AuditLog& audit, const Call& call, Event event, const Error& failure)
    {
        event.result = ResultStatus::Failed;
        event.output = failure.what();
        audit.append(std::move(event), [call, failure] { call.fail(failure); });
    }

    static void recordSuccess(AuditLog& audit, const Call& call, Event event, const Json& result)
    {
        event.inputParams = dumpJson(result);
        audit.append(std::move(event), [call, result] { call.reply(result); });
    }

    ApiServer& m_server;
    Loop& m_loop;
    Worker& m_worker;
    AuditLog& m_audit;
    /// Goes with the server's handlers, so that a stopping engine need not wait for a whole build.
    std::shared_ptr<char> m_served = std::make_shared<char>();
};

Json toJson(const Image& image)
{
    return {{"id", image.id},
            {"built_at", formatTime(image.builtAt)},
            {"kernel", image.kernelRelease},
            {"bytes", image.bytes},
            {"outdated", image.outdated},
            {"rebuilt", image.rebuilt}};
}

Json describeAgent(const Paths& paths, const std::string& name)
{
    Json agent{{"name", name},         {"title", name},        {"source", nullptr},
               {"file", nullptr},      {"installed", nullptr}, {"problem", nullptr},
               {"keys", Json::array()}};
    try {
        const AgentProfile profile = agentProfile(paths, name);
        agent["title"] = profile.title;
        agent["keys"] = keysOf(profile);
        if (!profile.file.empty())
            agent["file"] = validUtf8(profile.file.native());
        if (!profile.package)
            return agent;
        agent["source"] = profile.package->registry == AgentPackage::Registry::Npm ? "npm" : "pypi";
        if (const auto install = findAgent(paths, profile))
            agent["installed"] = install->version;
    } catch (const Error& problem) {
        agent["problem"] = problem.what();
    }
    return agent;
}

void serveImageBuild(const Jobs& jobs, const Paths& paths, const Call& call)
{
    const bool force = call.params().value("force", false);
    const Event event{.source = Source::User,
                      .action = "image.build",
                      .resourceType = "image",
                      .resourceName = "default"};
    jobs.run(call, event, "rebuilt",
             [=](const Progress& progress) { return toJson(buildImage(paths, force, progress)); });
}

void serveAgentUpdate(const Jobs& jobs, const Paths& paths, const Call& call)
{
    const AgentProfile profile = agentProfile(paths, call.params().at("agent"));
    if (!profile.package)
        throw Error{ErrorCode::InvalidInput, profile.name + " has nothing to install"};
    const Event event{.source = Source::User,
                      .action = "agent.install",
                      .resourceType = "agent",
                      .resourceName = profile.name};
    jobs.run(call, event, "updated", [=](const Progress& progress) {
        const bool updated = updateAgent(paths, profile, progress).installed;
        Json agent = describeAgent(paths, profile.name);
        agent["updated"] = updated;
        return agent;
    });
}

} // namespace

void addSetupMethods(ApiServer& server, Loop& loop, Worker& worker, const Paths& paths,
                     AuditLog& audit)
{
    const Jobs jobs{server, loop, worker, audit};
    server.add("image.build", Role::Operator,
               [jobs, paths](const Call& call) { serveImageBuild(jobs, paths, call); });
    server.add("image.get", Role::Observer, [paths](const Call& call) {
        const auto image = findImage(paths);
        call.reply({{"image", image ? toJson(*image) : Json{}}});
    });
    server.add("agent.update", Role::Operator,
               [jobs, paths](const Call& call) { serveAgentUpdate(jobs, paths, call); });
    server.add("agent.list", Role::Observer, [paths](const Call& call) {
        Json agents = Json::array();
        for (const std::string& name : agentNames(paths))
            agents.push_back(describeAgent(paths, name));
        call.reply({{"agents", agents}});
    });
}

} // namespace cordon
